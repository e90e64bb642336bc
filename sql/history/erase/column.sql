-- Erases one column's values. `erased` lists all the storage that has had them, and `labels` each
-- name by which a reason may mention the column.

-- name: count
-- inputs: versions, rejects
SELECT (SELECT COUNT(*) FROM {{versions}} WHERE ({{>column/has_value}}) AND _retired IS DISTINCT FROM _created),
       (SELECT COUNT(*) FROM {{rejects}} WHERE _record IS NOT NULL)

-- name: empty
-- inputs: versions, erased(column), hash_without
UPDATE {{versions}}
SET {{#erased}}{{column}} = NULL{{^last}}, {{/last}}{{/erased}}, _hash = {{hash_without}}
WHERE {{>column/has_value}}

-- name: redact_rejects
-- inputs: rejects, labels(label)
-- A rejected row is kept as it arrived, so there is no telling where in it the value lies.
UPDATE {{rejects}}
SET _record = NULL,
    _reason = CASE WHEN _reason LIKE 'the % cell%: "%'{{#labels}} OR strpos(lower(_reason), lower({{label}})) = 1{{/labels}}
                   THEN split_part(_reason, ': "', 1) ELSE _reason END

-- name: has_value
-- inputs: erased(column)
FALSE{{#erased}} OR {{column}} IS NOT NULL{{/erased}}
