-- What the input says about each key at each time.
WITH times AS (
    SELECT delivered_at, stated_at, LAG(delivered_at) OVER (ORDER BY delivered_at) AS previous,
           COALESCE(LAG(stated_at) OVER (ORDER BY delivered_at), {{previous_full}}) AS previous_full
    FROM varve_meta.deliveries
    WHERE load_id = {{load}}
),
good AS (
    SELECT k._key_id, s._place, s._delivered_at, t.stated_at, t.previous_full,
           {{#has_row_times}}s._row_time{{/has_row_times}}{{^has_row_times}}t.stated_at{{/has_row_times}} AS _row_time,
           {{#sequenced}}s._sequence{{/sequenced}}{{^sequenced}}CAST(NULL AS DECIMAL(38, 9)){{/sequenced}} AS _sequence
    FROM {{stage}} s
    JOIN {{keyed}} k ON k._place = s._place
    JOIN times t ON t.delivered_at = s._delivered_at
{{#skips_repeats}}
    -- A row that repeats the batch before it would only be collapsed again.
    LEFT JOIN (SELECT * FROM {{keyed}} WHERE _good AND NOT _deleted) r
      ON r._key_id = k._key_id AND r._delivered_at = t.previous
     AND r._hash = CASE WHEN NOT k._deleted THEN k._hash END
{{/skips_repeats}}
    WHERE k._good{{#skips_repeats}} AND r._key_id IS NULL{{/skips_repeats}}
),
said AS (
{{^is_full}}
    SELECT _key_id, _row_time AS _at, _delivered_at, _row_time, _sequence, _place FROM good
{{/is_full}}
{{#is_full}}
    SELECT _key_id, stated_at AS _at, _delivered_at, _row_time, _sequence, _place FROM good
{{#has_row_times}}
    UNION ALL
    -- A row's own time counts if it lies since the previous full delivery.
    SELECT _key_id, _row_time, _delivered_at, _row_time, _sequence, _place
    FROM good
    WHERE _row_time < stated_at AND (previous_full IS NULL OR _row_time > previous_full)
{{/has_row_times}}
    UNION ALL
    SELECT _key_id, _at, _delivered_at, NULL, NULL, NULL FROM {{absences}}
{{/is_full}}
),
winners AS (
    SELECT * FROM (
        SELECT x.*, ROW_NUMBER() OVER (
            PARTITION BY _key_id, _at
            ORDER BY {{#sequence_spans_loads}}_sequence DESC NULLS LAST, {{/sequence_spans_loads}}_delivered_at DESC,
                     _row_time DESC NULLS LAST) AS _rank
        FROM said x
    ) ranked
    WHERE _rank = 1
)
SELECT {{#columns}}s.{{column}}, {{/columns}}w._key_id, w._at,
       COALESCE(NOT s._deleted, FALSE) AS _present, FALSE AS _void, s._hash, {{load}} AS _load,
       {{>load/source}} AS _source, {{contract}} AS _contract, s._line,
       {{#batched}}n._place_in_batch AS _place{{/batched}}{{^batched}}s._place{{/batched}},
       w._delivered_at, w._sequence
FROM winners w
LEFT JOIN {{stage}} s ON s._place = w._place
{{#batched}}
LEFT JOIN (
    SELECT _place, ROW_NUMBER() OVER (PARTITION BY _delivered_at ORDER BY _place) AS _place_in_batch
    FROM {{stage}}
) n ON n._place = w._place
{{/batched}}
{{#sequence_spans_loads}}
WHERE NOT EXISTS (
    SELECT 1
    FROM {{events}} e
    JOIN varve_meta.loads l ON l.load_id = e._load
    WHERE e._key_id = w._key_id AND e._at = w._at AND e._sequence > w._sequence
      AND l.undone_by IS NULL AND l.mode = 'delta')
{{/sequence_spans_loads}}
