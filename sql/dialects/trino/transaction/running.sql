{{! One that is finishing may be committing, which a kill would hide but not stop. }}
SELECT query_id, state = 'FINISHING' FROM system.runtime.queries
WHERE source = {{source}} AND state NOT IN ('FINISHED', 'FAILED')
