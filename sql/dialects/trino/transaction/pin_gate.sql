CREATE OR REPLACE VIEW {{gate}} SECURITY INVOKER AS
SELECT{{^columns}} *{{/columns}}
{{#columns}}
    TRY_CAST({{#existed}}{{column}}{{/existed}}{{^existed}}NULL{{/existed}} AS {{type}}) AS {{column}}{{^last}},{{/last}}
{{/columns}}
FROM {{object}} FOR VERSION AS OF {{pinned}}
