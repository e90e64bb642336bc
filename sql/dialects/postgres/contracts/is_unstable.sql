{{! Whether the function p may give another result for the same arguments. A user's may be
    redefined, unless it is compiled. The stable ones that pass depend on nothing but settings
    such as the time zone, which varve fixes. }}
(p.provolatile = 'v'
 OR (p.pronamespace <> CAST('pg_catalog' AS regnamespace)
     AND (p.provolatile <> 'i' OR p.prolang NOT IN (SELECT oid FROM pg_language WHERE lanname = 'c')))
 OR (p.provolatile = 's'
     AND p.proname !~ ('^(date|time|timestamp|timestamptz|interval|jsonb?|array_to|row_to|quote|concat|convert)(_|$)'
                       || '|^to_(char|date|number|timestamp|jsonb?)$|^(anytextcat|textanycat|extract|format)$'
                       || '|^(generate_series|length|make_timestamptz|overlaps|timezone|pg_typeof)$')))
