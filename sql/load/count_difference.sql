SELECT COUNT(CASE WHEN _change = 'added' THEN 1 END), COUNT(CASE WHEN _change = 'changed' THEN 1 END),
       COUNT(CASE WHEN _change = 'removed' THEN 1 END), COUNT(CASE WHEN _change = 'refreshed' THEN 1 END)
FROM {{difference}}
