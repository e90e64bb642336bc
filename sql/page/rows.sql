SELECT *
{{>page/found}}
{{#order}}
{{#first}}ORDER BY{{/first}} {{>contracts/sorted}}{{#descends}} DESC{{/descends}} NULLS LAST{{^last}},{{/last}}
{{/order}}
{{#has_offset}}OFFSET {{offset}}{{/has_offset}} {{#has_limit}}LIMIT {{limit}}{{/has_limit}}
