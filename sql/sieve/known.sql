{{! The ids of the staged keys, and a few more, so that later steps need not search all keys. }}
(SELECT {{match}}, _key_id FROM {{prior}} UNION ALL SELECT {{match}}, _key_id FROM {{others}})
