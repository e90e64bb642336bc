{{! Parses without binding, which for some statements already writes. Only a SELECT serialises. }}
SELECT tree ->> 'error_type', tree ->> 'error_message', json_array_length(tree, 'statements')
FROM (SELECT json_serialize_sql({{query}}) AS tree)
