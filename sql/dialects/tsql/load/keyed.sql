-- Each row's key id, with just what it takes to tell whether the row is news.
SELECT k._key_id, s._place, s._hash, s._delivered_at, s._deleted
FROM {{stage}} s
JOIN {{keys}} k ON k.{{match}} = s.{{match}}
