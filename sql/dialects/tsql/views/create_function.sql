CREATE FUNCTION {{object}}({{#times}}{{time}} TIMESTAMP(6){{^last}}, {{/last}}{{/times}})
RETURNS TABLE AS RETURN
{{body}}
