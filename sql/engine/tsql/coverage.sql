-- dialect: tsql

-- name: keyed
-- inputs: stage, keys, match
-- makes: keyed
-- Each row's key id, with just what it takes to tell whether the row is news.
SELECT k._key_id, s._place, s._hash, s._delivered_at, s._deleted
FROM {{stage}} s
JOIN {{keys}} k ON k.{{match}} = s.{{match}}

-- name: add_ranges
-- inputs: ranges, load, keyed
-- A delta speaks for the keys that it holds: keep them as runs of key ids.
INSERT INTO {{ranges}} (_load, _delivered_at, _bucket, _first_id, _last_id)
SELECT {{load}}, _delivered_at, _bucket, MIN(_key_id), MAX(_key_id)
FROM (
    SELECT _delivered_at, _key_id, {{>coverage/bucket}} AS _bucket,
           _key_id - ROW_NUMBER() OVER (ORDER BY _delivered_at, _key_id) AS _run
    FROM {{keyed}} s
) numbered
GROUP BY _delivered_at, _bucket, _run
