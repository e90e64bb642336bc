{{! Stands in for `keyed` until the delivery's new keys have their ids. }}
(SELECT k._key_id FROM {{stage}} s JOIN {{keys}} k ON k.{{match}} = s.{{match}}) known
