-- The truncations in a stream of events. One removes every key that is alive before it.

-- name: truncations
-- inputs: stage
-- makes: truncations
SELECT _row_time AS _at, MAX(_place) AS _place, LAG(_row_time) OVER (ORDER BY _row_time) AS _previous
FROM {{stage}}
WHERE _event = 'truncation' AND _problem IS NULL
GROUP BY _row_time

-- name: drop_truncated
-- inputs: stage, truncations
-- They leave the stage, and so do the events that came before one at the same time.
DELETE FROM {{stage}}
WHERE _problem IS NULL AND _place IN (
    SELECT s._place FROM {{stage}} s JOIN {{truncations}} t ON t._at = s._row_time AND s._place <= t._place)

-- name: absences
-- inputs: stage, truncations, delivered_at, keyed, versions, spoken_until
-- makes: absences
-- A row ends at the next truncation. So does a stored version, and again wherever another load
-- would let it resume.
WITH successors AS (
    SELECT _at, MIN(_truncated_at) OVER (ORDER BY _at DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS _next
    FROM (
        SELECT _at, MAX(_truncated_at) AS _truncated_at
        FROM (
            SELECT _at, _at AS _truncated_at FROM {{truncations}}
            UNION ALL
            SELECT _row_time, NULL FROM {{stage}} WHERE _problem IS NULL
        ) marks
        GROUP BY _at
    ) times
)
SELECT k._key_id, n._next AS _at, {{delivered_at}} AS _delivered_at
FROM {{stage}} s
JOIN {{keyed}} k ON k._place = s._place
JOIN successors n ON n._at = s._row_time
WHERE k._good AND n._next IS NOT NULL
UNION
SELECT v._key_id, t._at, {{delivered_at}}
FROM {{versions}} v
JOIN (SELECT _at FROM {{truncations}} WHERE _previous IS NULL OR _previous <= {{spoken_until}}) t
  ON v._valid_from <= t._at AND (v._valid_to IS NULL OR v._valid_to > t._at)
WHERE v._retired IS NULL

-- name: cover_truncations
-- inputs: load, table_name, delivered_at, truncations
-- Each speaks for all keys, so that a late event ends there too.
INSERT INTO varve_meta.deliveries (load_id, table_name, delivered_at, stated_at, scope, spares_keys)
SELECT {{load}}, {{table_name}}, {{delivered_at}}, _at, 'all', FALSE FROM {{truncations}}
