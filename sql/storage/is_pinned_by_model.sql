{{! A pin that neither a reload nor an import put there. }}
_pinned
AND _load NOT IN (SELECT load_id FROM varve_meta.loads WHERE mode = 'import')
AND _valid_from NOT IN (SELECT stated_at FROM ({{>coverage/standing}}) d WHERE mode = 'reload')
