-- Label the rows that differ from the table at the delivery's time. The others change nothing.
SELECT * FROM (
    SELECT s._key_id, s._place, v._version AS _held_version,
           CASE WHEN s._deleted THEN CASE WHEN v._key_id IS NOT NULL THEN 'removed' END
                WHEN v._key_id IS NULL THEN 'added'
                WHEN s._hash <> v._hash THEN 'changed'
{{#is_reload}}
                WHEN TRUE THEN 'restarted'
{{/is_reload}}
{{#tracks_source}}
                WHEN v._source IS DISTINCT FROM {{>load/source}} THEN 'restarted'
{{/tracks_source}}
{{#tracks_contract}}
                WHEN v._contract IS DISTINCT FROM {{contract}} THEN 'restarted'
{{/tracks_contract}}
{{#overwritten}}
                WHEN s.{{column}} IS DISTINCT FROM v.{{column}} THEN 'refreshed'
{{/overwritten}}
{{^in_order}}
{{#ignored}}
                WHEN v._valid_from = {{at}} AND s.{{column}} IS DISTINCT FROM v.{{column}} THEN 'refreshed'
{{/ignored}}
{{/in_order}}
           END AS _change
    FROM {{keyed}} s
    LEFT JOIN {{#is_sieved}}{{prior}}{{/is_sieved}}{{^is_sieved}}({{>load/held}}){{/is_sieved}} v ON v._key_id = s._key_id
    WHERE s._good
) labelled
WHERE _change IS NOT NULL
{{#is_full}}
UNION ALL
SELECT _key_id, NULL, NULL, 'removed' FROM ({{>load/absent}}) absent
{{/is_full}}
