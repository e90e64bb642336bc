CASE WHEN {{column}} = 0 OR (abs({{column}}) >= 1e-6 AND abs({{column}}) < 1e21) THEN {{>views/plain_double}}
     ELSE replace(replace({{>views/exponent_double}}, 'e+', 'e'), 'e-0', 'e-') END
