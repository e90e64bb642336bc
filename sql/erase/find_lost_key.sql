SELECT DISTINCT _key_id
FROM (SELECT * FROM {{versions}} WHERE _key_id IN ({{blank_ids}})) v
{{>ask/key_filter}}
