-- The windows that follow a write. An item of `windows` is a column, with the `bounds` of the
-- loads whose window it was.

-- name: bounds
-- inputs: bounds(bounded_load, bounded_at, bounded_delivery, lowest, bounded_entity), type, text_type
(VALUES
{{#bounds}}
    ({{bounded_load}}, {{bounded_at}}, {{bounded_delivery}}, CAST({{lowest}} AS {{type}}), CAST({{bounded_entity}} AS {{text_type}})){{^last}},{{/last}}
{{/bounds}}
) AS w (_load, _at, _delivered_at, _lowest, _entity)

-- name: is_within
{{! Whether the window `w` takes in the row `r`. }}
COALESCE(r._value{{>common/by_bytes}} >= COALESCE(w._lowest, r._value), FALSE)

-- name: is_of_entity
-- inputs: entity_columns(type)
TRUE{{#entity_columns}} AND r._entity = CAST(w._entity AS {{type}}){{/entity_columns}}

-- name: lacks_key
-- inputs: ranges, events, spared
{{! Whether the load of `w` had no row for the key of `r`. }}
NOT EXISTS (SELECT 1 FROM {{ranges}} x
            WHERE x._load = w._load AND x._bucket = r._bucket AND r._key_id BETWEEN x._first_id AND x._last_id)
AND NOT EXISTS (SELECT 1 FROM {{events}} x WHERE x._load = w._load AND x._key_id = r._key_id)
AND NOT EXISTS (SELECT 1 FROM {{spared}} x WHERE x._load = w._load AND x._key_id = r._key_id)

-- name: cells
-- inputs: column, entity_columns(column)
{{column}} AS _value{{#entity_columns}}, {{column}} AS _entity{{/entity_columns}}

-- name: covered
-- inputs: statements, old
{{! For restate/covered: a window speaks for a key that it lacks, if the row lies within it. That is
    the last stated row before it, or where a statement is withdrawn the row that then goes on. }}
SELECT r._key_id, w._at, w._load, w._delivered_at
FROM (
    SELECT x.*, {{>coverage/bucket}} AS _bucket
    FROM (
        SELECT _key_id, _at, _delivered_at, _present, {{>window/cells}},
               LEAD(_at) OVER (PARTITION BY _key_id ORDER BY _at) AS _next_at
        FROM {{statements}}
        WHERE NOT _void
        UNION ALL
        SELECT o._key_id, o._valid_to, o._valid_to, TRUE, {{>window/cells}}, NULL
        FROM {{old}} o
        JOIN (SELECT _key_id, _at FROM {{statements}} WHERE _void) s ON s._key_id = o._key_id AND s._at = o._valid_to
    ) x
    WHERE _present
) r
JOIN {{>window/bounds}}
  ON w._at > r._at AND w._at <= COALESCE(r._next_at, w._at) AND w._delivered_at > r._delivered_at
 AND {{>window/is_within}} AND {{>window/is_of_entity}}
WHERE {{>window/lacks_key}}

-- name: overruled
-- inputs: keys, windows(), versions, first_load
-- The first window that would now remove another set of the keys that the write has touched. Where
-- it had kept a key that it would now remove, the old row has resumed, as if the window had brought it.
SELECT o._load, o._is_kept, (SELECT {{>verify/key_text}} FROM {{keys}} k WHERE k._key_id = o._key_id)
FROM (
{{#windows}}
    SELECT w._load, r._valid_to IS DISTINCT FROM w._at AS _is_kept, r._key_id
    FROM (
        SELECT _key_id, {{>coverage/bucket}} AS _bucket, _valid_from, _valid_to, _load, _delivered_at, {{>window/cells}},
               LEAD(_valid_from) OVER (PARTITION BY _key_id ORDER BY _valid_from) AS _next_from
        FROM {{versions}}
        WHERE _retired IS NULL AND _key_id IN (
            SELECT _key_id FROM {{versions}} WHERE _created >= {{first_load}} OR _closed >= {{first_load}} OR _retired >= {{first_load}})
    ) r
    JOIN {{>window/bounds}}
      ON r._valid_from <= w._at AND {{>window/is_of_entity}}
     AND CASE WHEN r._valid_from = w._at THEN r._load = w._load
              WHEN r._delivered_at >= w._delivered_at THEN FALSE
              WHEN {{>window/is_within}} THEN r._valid_to IS NULL OR r._valid_to > w._at
              ELSE r._valid_to = w._at AND r._next_from IS DISTINCT FROM w._at END
    WHERE {{>window/lacks_key}}
{{^last}}
    UNION ALL
{{/last}}
{{/windows}}
    ORDER BY 1, 3
    LIMIT 1
) o

-- name: count_misshapen
-- inputs: column, stage, held, shape, is_start
-- The texts that are not written like the start of the window, and so may not compare as it does.
SELECT COUNT(*)
FROM (SELECT {{column}} AS _value FROM {{stage}} s UNION ALL SELECT {{column}} FROM {{held}} held) v
WHERE TRANSLATE({{#is_start}}SUBSTR(_value, 1, LENGTH({{shape}})){{/is_start}}{{^is_start}}_value{{/is_start}}, '123456789', '000000000') <> {{shape}}
