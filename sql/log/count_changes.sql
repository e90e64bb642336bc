-- Rows that no load since has touched are equal on both sides, and are left out.
WITH touched AS (
    SELECT _key_id, _hash,
           _created <= {{known_at}}
               AND (_valid_to IS NULL OR _valid_to > {{at}} OR _closed > {{known_at}}) AS _held,
           _retired IS NULL AND (_valid_to IS NULL OR _valid_to > {{at}}) AS _holds
    FROM {{versions}}
    WHERE _valid_from <= {{at}}
      AND (_retired IS NULL OR _retired > {{known_at}})
      AND (_created > {{known_at}} OR _closed > {{known_at}} OR _retired > {{known_at}})
)
SELECT COUNT(CASE WHEN b._key_id IS NULL THEN 1 END) AS added,
       COUNT(CASE WHEN a._hash <> b._hash THEN 1 END) AS changed,
       COUNT(CASE WHEN a._key_id IS NULL THEN 1 END) AS removed
FROM (SELECT _key_id, _hash FROM touched WHERE _held) b
FULL JOIN (SELECT _key_id, _hash FROM touched WHERE _holds) a ON a._key_id = b._key_id
