-- The stage: fill it with one delivery. A load only reads it.
CREATE TABLE {{stage_table}} (
{{#staged}}
    {{name}} {{type}}{{^last}},{{/last}}
{{/staged}}
)
