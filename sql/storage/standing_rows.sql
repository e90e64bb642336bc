{{! The versions whose values the history has, or could get back by an undo: the present ones, those
    that standing loads wrote, and those that a standing load repeated before it was corrected. }}
(SELECT *
 FROM {{versions}} v
 WHERE v._retired IS NULL
    OR (v._load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL)
        AND v._created IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL))
 UNION ALL
 SELECT v.*
 FROM {{versions}} v
 JOIN (
     SELECT DISTINCT corrected.load_id, corrected.stated_at
     FROM ({{>coverage/standing}}) corrected
     JOIN ({{>coverage/standing}}) later
       ON later.stated_at = corrected.stated_at AND later.load_id > corrected.load_id
 ) d ON v._created <= d.load_id AND v._retired > d.load_id AND v._valid_from <= d.stated_at
    AND (v._valid_to IS NULL OR v._valid_to > d.stated_at OR v._closed > d.load_id)
) AS standing
