{{! A value's text in _record, with a double exactly as DuckDB's CAST gives it. }}
{{^is_double}}{{>common/as_text}}{{/is_double}}{{!
}}{{#is_double}}CASE WHEN {{column}} = 0 OR (abs({{column}}) >= 1e-4 AND abs({{column}}) < 1e16) THEN {{>views/plain_double}}
     ELSE replace(lower({{>views/exponent_double}}), 'infinity', 'inf') END{{/is_double}}
