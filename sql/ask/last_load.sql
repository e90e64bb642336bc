SELECT coalesce(max(load_id), 0)
FROM varve_meta.loads
{{#has_moment}}
WHERE loaded_at <= {{moment}}
{{/has_moment}}
