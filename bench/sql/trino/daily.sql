-- One MERGE that closes and inserts. It trusts the extract to have unique keys and to be the newest.
MERGE INTO landing.versions v
USING (
    SELECT IF(closes, l.id) AS ending_id, a.*
    FROM landing.daily a
    FULL JOIN (SELECT * FROM landing.versions WHERE ends IS NULL) l ON l.id = a.id
    CROSS JOIN UNNEST(ARRAY[TRUE, FALSE]) AS steps (closes)
    WHERE (l.id, l.name, l.town, l.balance) IS DISTINCT FROM (a.id, a.name, a.town, a.balance)
      AND IF(closes, l.id, a.id) IS NOT NULL
) m ON v.id = m.ending_id AND v.ends IS NULL
WHEN MATCHED THEN UPDATE SET ends = TIMESTAMP '$at'
WHEN NOT MATCHED THEN INSERT VALUES (m.id, m.name, m.town, m.balance, TIMESTAMP '$at', NULL)
