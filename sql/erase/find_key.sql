SELECT COALESCE(MAX(_key_id), 0)
FROM (SELECT * FROM {{keys}} WHERE {{match}} IS NOT NULL) v
{{>ask/key_filter}}
