{{! The hex digits of a control character are in upper case. }}
CASE WHEN {{column}} !~ '[\x01-\x1f]' THEN CAST(to_json({{column}}) AS TEXT)
     ELSE (SELECT string_agg(CASE WHEN piece[1] LIKE '\\u%' THEN '\u' || upper(substr(piece[1], 3)) ELSE piece[1] END,
                             '' ORDER BY place)
           FROM regexp_matches(CAST(to_json({{column}}) AS TEXT), '\\u....|\\.|[^\\]+', 'g')
                WITH ORDINALITY AS pieces (piece, place)) END
