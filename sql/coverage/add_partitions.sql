-- A full delivery speaks for the partitions that it holds.
INSERT INTO {{partitions}} (_load, _delivered_at, _partition)
{{^whole_entity}}
SELECT DISTINCT {{load}}, _delivered_at, {{>hash/partition}}
FROM {{stage}} s
WHERE _problem IS NULL
{{#is_sifted}}
UNION
SELECT {{load}}, {{delivered_at}}, {{>hash/partition}}
FROM (SELECT DISTINCT {{#partition}}{{column}}{{^last}}, {{/last}}{{/partition}} FROM {{keys}} WHERE _key_id IN (SELECT _unchanged FROM {{sifted}} u)) k
{{/is_sifted}}
{{#has_suppressed}}
UNION
-- An erased key's row still speaks for the other keys of its partition.
SELECT {{load}}, _delivered_at, {{>hash/partition}}
FROM {{suppressed_rows}} s
WHERE _problem IS NULL AND {{>hash/partition}} IN (SELECT {{>hash/partition}} FROM {{keys}} k)
{{/has_suppressed}}
{{/whole_entity}}
{{#whole_entity}}
SELECT {{load}}, _delivered_at, {{>hash/partition}}
FROM (
    SELECT delivered_at AS _delivered_at{{#partition}}, CAST({{entity}} AS {{type}}) AS {{column}}{{/partition}}
    FROM varve_meta.deliveries
    WHERE load_id = {{load}}
) entity
{{/whole_entity}}
