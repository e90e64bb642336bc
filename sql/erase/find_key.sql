SELECT _key_id
FROM (SELECT * FROM {{keys}} WHERE {{match}} IS NOT NULL) v
{{>ask/key_filter}}
