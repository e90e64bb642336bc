{{#one_source}}{{source}}{{/one_source}}{{^one_source}}CASE s._part{{#parts}} WHEN {{part}} THEN {{file}}{{/parts}} END{{/one_source}}
