DELETE FROM {{object}} AS kept
WHERE NOT EXISTS (SELECT 1 FROM ({{rows}}) AS v WHERE {{>exposed/current_match}})
