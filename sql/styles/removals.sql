{{! For each of `linked` that ended without a successor, the standing loads that spoke at its end.
    Rank 1 made the removal: the load that wrote the end, else the latest that named the key, else
    the latest of all. }}
SELECT s._row_id, s._delivered_at, l.source AS _source,
       row_number() OVER (
           PARTITION BY s._row_id
           ORDER BY CASE WHEN s._load = s._writer THEN 0 ELSE s._remoteness END,
                    s._load DESC, s._delivered_at DESC) AS _rank
FROM (
    SELECT v._row_id, coalesce(v._closed, v._created) AS _writer, e._load, e._at AS _delivered_at,
           1 AS _remoteness
    FROM linked AS v
    JOIN {{events}} AS e ON e._key_id = v._key_id AND e._at = v._valid_to
    WHERE v._succeeded_at IS NULL
    UNION ALL
    SELECT v._row_id, coalesce(v._closed, v._created), d.load_id, d.delivered_at, 2
    FROM linked AS v
    JOIN varve_meta.deliveries AS d ON d.table_name = {{table_name}} AND d.stated_at = v._valid_to
    WHERE v._succeeded_at IS NULL
) AS s
JOIN varve_meta.loads AS l ON l.load_id = s._load
{{#looks_back}}
WHERE l.load_id <= {{known_at}} AND (l.undone_by IS NULL OR l.undone_by > {{known_at}})
{{/looks_back}}
{{^looks_back}}
WHERE l.undone_by IS NULL
{{/looks_back}}
