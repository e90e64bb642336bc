SELECT COUNT(*) - COUNT(o._key_id), COUNT(*) - COUNT(n._key_id), COUNT(o._key_id + n._key_id)
{{#compared}}
     , COUNT(CASE WHEN o._key_id = n._key_id AND o.{{column}} IS DISTINCT FROM n.{{column}} THEN 1 END)
{{/compared}}
{{>ask/pairs}}
