{{! Comparing values serves every kind of write alike, and leaves unchanged rows alone. }}
{{! Changed rows are updated: DuckDB's index may refuse a key that the transaction has deleted. }}
MERGE INTO {{object}} AS kept
USING ({{rows}}) AS v
ON {{>exposed/current_match}}
{{#has_values}}
WHEN MATCHED AND ({{#values}}v.{{column}} IS DISTINCT FROM kept.{{name}}{{^last}} OR {{/last}}{{/values}})
THEN UPDATE SET {{#values}}{{name}} = v.{{column}}{{^last}}, {{/last}}{{/values}}
{{/has_values}}
WHEN NOT MATCHED
THEN INSERT ({{#shown}}{{name}}{{^last}}, {{/last}}{{/shown}})
VALUES ({{#shown}}v.{{column}}{{^last}}, {{/last}}{{/shown}})
