{{! The versions that hold at the delivery's time. }}
SELECT * FROM {{versions}}
WHERE _retired IS NULL AND {{#in_order}}_valid_to IS NULL{{/in_order}}{{^in_order}}_valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}}){{/in_order}}
