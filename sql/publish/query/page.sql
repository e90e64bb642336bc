-- A page of a query's result: searched, sorted and cut.

-- name: rows
-- inputs: query, order(descends), has_offset, offset, has_limit, limit
SELECT *
FROM (
{{query}}
) AS _whole
{{>page/filter}}
{{#order}}
{{#first}}ORDER BY{{/first}} {{>page/sort_key}}{{#descends}} DESC{{/descends}} NULLS LAST{{^last}},{{/last}}
{{/order}}
{{#has_offset}}OFFSET {{offset}}{{/has_offset}} {{#has_limit}}LIMIT {{limit}}{{/has_limit}}

-- name: count
-- inputs: query
SELECT COUNT(*) AS "rows"
FROM (
{{query}}
) AS _whole
{{>page/filter}}

-- name: filter
-- inputs: matched(is_json, column), searched(), search
WHERE TRUE
{{#matched}}
  AND {{#is_json}}{{>probe/text}}{{/is_json}}{{^is_json}}{{column}}{{/is_json}} = {{>ask/key_value}}
{{/matched}}
{{#searched}}
  {{#first}}AND ({{/first}}{{^first}}OR {{/first}}strpos(lower({{>page/searched_text}}), lower({{search}})) > 0{{#last}}){{/last}}
{{/searched}}

-- name: searched_text
{{>common/as_text}}

-- name: sort_key
-- inputs: column
{{column}}
