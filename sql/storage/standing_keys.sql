{{! The keys that standing loads spoke of without leaving a version, or whose rows they rejected. }}
(SELECT *
 FROM {{keys}}
 WHERE _key_id IN (
     SELECT _key_id FROM (
         SELECT _key_id, _load FROM {{rejects}}
         UNION ALL
         SELECT _key_id, _load FROM {{events}}
         UNION ALL
         SELECT k._key_id, r._load
         FROM (SELECT _key_id, {{>coverage/bucket}} AS _bucket FROM {{keys}}) k
         JOIN {{ranges}} r ON r._bucket = k._bucket AND k._key_id BETWEEN r._first_id AND r._last_id
     ) named
     WHERE _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL))
) AS standing
