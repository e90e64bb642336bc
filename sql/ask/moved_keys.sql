{{! All the versions of the keys that the loads after `early`, up to `late`, have touched. }}
(SELECT * FROM {{versions}}
 WHERE _key_id IN (
     SELECT _key_id FROM {{versions}}
     WHERE (_created > {{early}} AND _created <= {{late}})
        OR (_closed > {{early}} AND _closed <= {{late}})
        OR (_retired > {{early}} AND _retired <= {{late}}))
) AS moved
