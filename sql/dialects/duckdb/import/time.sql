{{! A style's time in UTC, or NULL if it is none. The reader's own times will not do: other tools
    write digits beyond the microsecond, which are cut here, and sentinels that a zone would move
    out of the calendar. }}
{{#is_utc}}TRY_CAST({{text}} AS TIMESTAMP){{/is_utc}}{{^is_utc}}(
    SELECT CASE WHEN NOT regexp_matches({{text}}, '^(\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.]* ?(Z|UTC|[+-][\d:]+)?)?|infinity)$') THEN NULL
                WHEN reading < {{distant_past}} OR reading >= {{far_future}} THEN reading
                WHEN regexp_matches({{text}}, ':.*[ZC+-]')
                    THEN timezone('UTC', TRY_CAST(
                        reading || replace(regexp_extract({{text}}, '(Z|UTC|[+-][\d:]+)$'), 'UTC', 'Z') AS TIMESTAMPTZ))
                ELSE {{>import/from_local}} END
    FROM (SELECT TRY_CAST(regexp_extract({{text}}, '^(infinity|.{10}([T ][\d:.]+)?)', 1) AS TIMESTAMP) AS reading)
){{/is_utc}}
