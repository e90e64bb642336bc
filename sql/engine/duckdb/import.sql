-- Reads another tool's history. This runs in the embedded DuckDB, whatever the warehouse.
-- dialect: duckdb

-- name: stage
-- inputs: business(read_as, column), roles(is_there, column, text, is_time, value, is_flag,
--         is_number, is_checked, label, expected), input, distant_past, far_future, ends_early,
--         columns(column), composite, days(day), start_label, current_label, required(column,
--         label)
-- makes: stage
-- Stage another tool's history, with each row's hash and what is wrong with it.
WITH texts AS (
    SELECT {{#business}}{{read_as}} AS {{column}}, {{/business}}
{{#roles}}
           {{#is_there}}NULLIF(trim(CAST({{column}} AS VARCHAR)), ''){{/is_there}}{{^is_there}}CAST(NULL AS VARCHAR){{/is_there}} AS {{text}},
{{/roles}}
           _part, _line, _place, _problem
    FROM {{input}} AS delivered
),
parsed AS (
    SELECT *
{{#roles}}
{{#is_time}}
         , {{>import/time}} AS {{value}}
{{/is_time}}
{{#is_flag}}
         , TRY_CAST({{text}} AS BOOLEAN) AS {{value}}
{{/is_flag}}
{{#is_number}}
         , TRY_CAST({{text}} AS BIGINT) AS {{value}}
{{/is_number}}
{{/roles}}
    FROM texts
),
bounded AS (
    SELECT *,
           -- A first version "since ever" began with its delivery, if that came before its end.
           CASE WHEN _start < {{distant_past}} AND _delivered < COALESCE(_end, {{far_future}})
                THEN _delivered ELSE _start END AS _from,
           CASE WHEN _end < {{far_future}} THEN _end
                WHEN _departed < {{far_future}} THEN _departed END AS _to
    FROM parsed
),
-- Not every engine can add a microsecond, or knows the same zones.
ticked AS (
    SELECT *, _to{{#ends_early}} + INTERVAL '1 microsecond'{{/ends_early}} AS _until FROM bounded
)
SELECT {{#columns}}{{column}}, {{/columns}}
{{#composite}}
       NULLIF({{>hash/key}}, '') AS _key,
{{/composite}}
       {{>hash/row}} AS _hash,
{{#ends_early}}
       _to + INTERVAL '3 milliseconds' AS _until_datetime,
{{/ends_early}}
{{#days}}
       {{>import/midnight}} AS {{day}},
{{/days}}
       _from, _to, _until, _delivered, _updated, COALESCE(_deleted, FALSE) AS _deleted,
       _origin_text AS _origin, _scd_id_text AS _scd_id, _position, _given_id, _part, _line, _place,
       CAST(NULL AS VARCHAR) AS _record,
       CASE WHEN _problem IS NOT NULL THEN _problem
{{#roles}}
{{#is_checked}}
            WHEN {{text}} IS NOT NULL AND {{value}} IS NULL
                THEN {{label}} || ': "' || left({{text}}, 60) || '" is not ' || {{expected}}
{{/is_checked}}
{{/roles}}
            WHEN _start IS NULL THEN {{start_label}} || ' is empty, but every version needs its start'
            WHEN _until < _from
                THEN 'the version ends at ' || _to || ', before its start at ' || _from
            WHEN _to IS NULL AND NOT _current
                THEN {{current_label}} || ' says that the version is over, but it has no end'
{{#required}}
            WHEN {{column}} IS NULL AND NOT COALESCE(_deleted, FALSE)
                THEN 'column "' || {{label}} || '" is empty, but it is required'
{{/required}}
       END AS _problem
FROM ticked

-- name: given_keys
-- inputs: int_key, json_key, input, has_table_name, table_name_column, table_name,
--         members(text, column, is_text, is_integer, is_decimal, is_timestamp, is_binary, type),
--         member_count, composite, expected
-- makes: given_keys
-- Stage the table's rows of Yres's SurrogateKeys. SQL Server may put an object in brackets.
WITH listed AS (
    SELECT {{int_key}} AS _key_id, {{json_key}} AS _json, _line, _problem,
           map_entries(TRY_CAST(TRY_CAST(trim({{json_key}}, '[] ') AS JSON) AS MAP(VARCHAR, VARCHAR))) AS _members
    FROM {{input}} AS delivered
{{#has_table_name}}
    WHERE lower(trim({{table_name_column}})) = lower({{table_name}}) OR {{table_name_column}} IS NULL
{{/has_table_name}}
),
texts AS (
    SELECT *{{#members}}, NULLIF({{>import/member}}.value, '') AS {{text}}{{/members}} FROM listed
),
typed AS (
    SELECT *
{{#members}}
         , {{#is_timestamp}}{{>import/time}}{{/is_timestamp}}{{#is_binary}}TRY(from_base64({{text}})){{/is_binary}}{{!
         }}{{^is_timestamp}}{{^is_binary}}TRY_CAST({{text}} AS {{type}}){{/is_binary}}{{/is_timestamp}} AS {{column}}
{{/members}}
    FROM texts
)
SELECT {{#members}}{{column}}, {{/members}}{{#composite}}NULLIF({{>hash/key}}, '') AS _key, {{/composite}}_key_id, _line,
       CASE WHEN _problem IS NOT NULL THEN _problem
            WHEN _key_id NOT BETWEEN 1 AND 2147483647 THEN 'intKey ' || _key_id || ' is not from 1 to 2147483647'
            WHEN len(_members) IS DISTINCT FROM {{member_count}}
{{#members}}
                 OR {{>import/member}} IS NULL
{{^is_text}}
                 OR {{text}} IS NOT NULL AND {{column}} IS NULL
{{/is_text}}
{{#is_integer}}
                 OR {{>import/was_rounded}}
{{/is_integer}}
{{#is_decimal}}
                 OR {{>import/was_rounded}}
{{/is_decimal}}
{{/members}}
                 OR ({{#members}}{{column}} IS NULL{{^last}} AND {{/last}}{{/members}})
                THEN 'jsonKey ' || left(_json, 60) || ' is no value of the key ' || {{expected}}
       END AS _problem
FROM typed

-- name: was_rounded
-- inputs: text, column
TRY_CAST({{text}} AS DOUBLE) <> CAST(CAST({{column}} AS VARCHAR) AS DOUBLE)

-- name: member
-- inputs: member
list_filter(_members, lambda entry: lower(entry.key) = lower({{member}}))[1]

-- name: time
-- inputs: is_utc, text, distant_past, far_future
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

-- name: midnight
-- inputs: instant, distant_past, zone_has_rules, zone, zone_offset
{{! The start of the day, in the zone, that holds the time `instant`. }}
(SELECT CASE WHEN {{instant}} < {{distant_past}} THEN {{instant}} ELSE {{>import/from_local}} END
 FROM (SELECT CAST(date_trunc('day',
{{#zone_has_rules}}
           timezone({{zone}}, timezone('UTC', {{instant}}))
{{/zone_has_rules}}
{{^zone_has_rules}}
           {{instant}} + to_microseconds({{zone_offset}})
{{/zone_has_rules}}
       ) AS TIMESTAMP) AS reading))

-- name: from_local
-- inputs: zone_has_rules, zone_offset, zone
{{! The wall-clock time `reading` in UTC. One that the clocks show twice is the first. }}
{{^zone_has_rules}}reading - to_microseconds({{zone_offset}}){{/zone_has_rules}}{{#zone_has_rules}}timezone('UTC',
    CASE WHEN timezone({{zone}}, timezone({{zone}}, reading - INTERVAL 24 HOURS) + INTERVAL 24 HOURS) = reading
         THEN timezone({{zone}}, reading - INTERVAL 24 HOURS) + INTERVAL 24 HOURS
         ELSE timezone({{zone}}, reading) END){{/zone_has_rules}}
