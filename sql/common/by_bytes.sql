{{! Follows a column of any type in ORDER BY. }}
{{#is_text}}{{>common/text_by_bytes}}{{/is_text}}{{#is_json}}{{>common/text_by_bytes}}{{/is_json}}
