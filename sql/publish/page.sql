-- name: count
SELECT COUNT(*) AS "rows"
{{>page/found}}

-- name: found
-- inputs: query, searched(), search
FROM (
{{query}}
) AS _whole
{{#searched}}
{{#first}}WHERE{{/first}}{{^first}}   OR{{/first}} strpos(lower({{>common/as_text}}), lower({{search}})) > 0
{{/searched}}

-- name: rows
-- inputs: order(), descends, has_offset, offset, has_limit, limit
SELECT *
{{>page/found}}
{{#order}}
{{#first}}ORDER BY{{/first}} {{>contracts/sorted}}{{#descends}} DESC{{/descends}} NULLS LAST{{^last}},{{/last}}
{{/order}}
{{#has_offset}}OFFSET {{offset}}{{/has_offset}} {{#has_limit}}LIMIT {{limit}}{{/has_limit}}
