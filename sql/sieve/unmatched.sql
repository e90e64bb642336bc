{{! The versions that hold and that no record repeated. }}
{{#has_partition}}
(SELECT * FROM {{keys}} WHERE _key_id IN (SELECT _key_id FROM {{unticked}}))
{{/has_partition}}
{{^has_partition}}
{{unticked}}
{{/has_partition}}
