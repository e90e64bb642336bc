-- A history in the columns of another tool: one query for each style, as
-- docs/reference/styles.md defines it. What these texts render to is stored in warehouses, so a
-- change shows as a changed object.

-- name: yres
-- inputs: yres_row_id, yres_date, yres_end_date, yres_key_hash, yres_row_hash, yres_delta,
--         yres_is_current, restarts_row_ids
{{>styles/ended}}
SELECT {{>ask/shown_columns}},
       v._row_id{{#restarts_row_ids}} - ({{>styles/wiped_row_ids}}){{/restarts_row_ids}} AS {{yres_row_id}},
       v._began_at AS {{yres_date}},
       coalesce(v._ended_at, TIMESTAMP '2999-01-01 00:00:00') AS {{yres_end_date}},
       v._key_hash AS {{yres_key_hash}},
       v._hash AS {{yres_row_hash}},
       CASE WHEN v._previous_end = v._valid_from THEN 'D' ELSE 'N' END AS {{yres_delta}},
       CASE WHEN v._valid_to IS NULL THEN 1 ELSE 0 END AS {{yres_is_current}}
FROM ended AS v

-- name: wherescape
-- inputs: dss_load, dss_sequence, dss_source, dss_hash, dss_start, dss_end, dss_current,
--         dss_version, dss_create, dss_update, versions
{{! A correction writes a version anew under its old _row_id, so the first such row tells its
    age. }}
SELECT {{>ask/shown_columns}},
       v._began_at AS {{dss_load}},
       v._place AS {{dss_sequence}},
       v._source AS {{dss_source}},
       v._hash AS {{dss_hash}},
       CASE WHEN v._version = 1 THEN TIMESTAMP '0001-01-01 00:00:00'
            ELSE v._valid_from END AS {{dss_start}},
       coalesce({{>styles/last_moment}},
                TIMESTAMP '9999-12-31 00:00:00') AS {{dss_end}},
       CASE WHEN v._valid_to IS NULL THEN 'Y' ELSE 'N' END AS {{dss_current}},
       v._version AS {{dss_version}},
       creator.loaded_at AS {{dss_create}},
       updater.loaded_at AS {{dss_update}}
FROM (
    {{>styles/versions}}
) AS v
JOIN (
    SELECT _row_id, min(_created) AS _created FROM {{versions}} GROUP BY _row_id
) AS original ON original._row_id = v._row_id
LEFT JOIN varve_meta.loads AS creator ON creator.load_id = original._created
LEFT JOIN varve_meta.loads AS updater ON updater.load_id = coalesce(v._closed, v._created)

-- name: vault
-- inputs: vault_key, vault_from, vault_source, vault_hash, vault_is_deleted, columns(column)
{{! A row for each version, and one with the last values for each removal. }}
{{>styles/ended}}
SELECT {{>ask/shown_columns}},
       v._key_hash AS {{vault_key}},
       v._valid_from AS {{vault_from}},
       v._source AS {{vault_source}},
       v._hash AS {{vault_hash}},
       v._is_deleted AS {{vault_is_deleted}}
FROM (
    SELECT {{#columns}}{{column}}, {{/columns}}_key_hash, _hash, _valid_from, _source, FALSE AS _is_deleted
    FROM linked
    UNION ALL
    SELECT {{#columns}}{{column}}, {{/columns}}_key_hash, _hash, _valid_to, _ended_by, TRUE
    FROM ended
    WHERE _valid_to IS NOT NULL AND _succeeded_at IS NULL
) AS v

-- name: bragi
-- inputs: arc_arrival, is_tracker, arc_departed, arc_start, arc_end, arc_current, arc_version,
--         arc_update, last_only
{{>styles/ended}}
SELECT {{>ask/shown_columns}},
       CAST({{>styles/from_utc}}v._arrived_at{{>styles/in_zone}} AS DATE) AS {{arc_arrival}},
{{#is_tracker}}
       CAST({{>styles/from_utc}}v._valid_to{{>styles/in_zone}} AS DATE) AS {{arc_departed}},
       CAST({{>styles/from_utc}}v._valid_from{{>styles/in_zone}} AS DATE) AS {{arc_start}},
       coalesce(CAST({{>styles/from_utc}}v._valid_to{{>styles/in_zone}} AS DATE), DATE '2999-12-31') AS {{arc_end}},
       CASE WHEN v._valid_to IS NULL THEN 'Y' ELSE 'N' END AS {{arc_current}},
       v._version AS {{arc_version}},
{{/is_tracker}}
       coalesce(v._ended_at, v._refreshed_at, v._began_at) AS {{arc_update}}
FROM ended AS v
{{#last_only}}
WHERE v._is_last{{>styles/holds}}
{{/last_only}}

-- name: dbt
-- inputs: dbt_scd_id, update_time(), dbt_updated_at, dbt_valid_from, dbt_valid_to
SELECT {{>ask/shown_columns}},
       {{>styles/scd_id}} AS {{dbt_scd_id}},
       {{#update_time}}coalesce({{>styles/updated_at}}, {{/update_time}}v._valid_from{{#update_time}}){{/update_time}} AS {{dbt_updated_at}},
       v._valid_from AS {{dbt_valid_from}},
       {{>styles/valid_to}} AS {{dbt_valid_to}}
FROM (
    {{>styles/versions}}
) AS v

-- name: dbt_in_pieces
-- inputs: has_imported_ids, table_name, columns(column), dbt_scd_id, dbt_updated_at,
--         dbt_valid_from, dbt_valid_to, shows_removals, dbt_is_deleted, update_time()
{{! Cuts each key's timeline wherever a version, a gap or an imported row starts. The history alone
    says what a piece holds, so no repair can leave an id with values that are not the key's. }}
WITH linked AS (
    SELECT v.*, lead(_valid_from) OVER (PARTITION BY _key_id ORDER BY _valid_from) AS _next_from
    FROM (
        {{>styles/versions}}
    ) AS v
),
bounds AS (
    SELECT _key_id, _row_id, _valid_from AS _at FROM linked
    UNION ALL
    SELECT _key_id, _row_id, _valid_to FROM linked
    WHERE _valid_to < _next_from OR _valid_to IS NOT NULL AND _next_from IS NULL
),
{{#has_imported_ids}}
imported AS (
    SELECT i.*
    FROM varve_meta.imported_ids AS i
    JOIN varve_meta.loads AS l ON l.load_id = i.load_id
    WHERE i.table_name = {{table_name}} AND {{>styles/load_stands}}
),
{{/has_imported_ids}}
cuts AS (
    SELECT b._key_id, b._row_id, b._at, CAST(NULL AS VARCHAR) AS _scd_id,
           CAST(NULL AS TIMESTAMP(6)) AS _updated_at, CAST(NULL AS VARCHAR) AS _empty
    FROM bounds AS b
{{#has_imported_ids}}
    WHERE NOT EXISTS (SELECT 1 FROM imported AS i
                      WHERE i.key_id = b._key_id AND i.valid_from = b._at AND i.empty_kind IS NULL)
    UNION ALL
    SELECT v._key_id, v._row_id, i.valid_from, i.scd_id, i.updated_at, i.empty_kind
    FROM imported AS i
    JOIN linked AS v ON v._key_id = i.key_id AND v._valid_from <= i.valid_from
    WHERE v._next_from IS NULL OR i.valid_from < v._next_from
{{/has_imported_ids}}
),
pieces AS (
    SELECT {{#columns}}v.{{column}}, {{/columns}}c._scd_id, c._updated_at, c._at AS _valid_from,
           lead(c._at) OVER (
               PARTITION BY c._key_id
               ORDER BY c._at, CASE WHEN c._empty IS NULL THEN 1 ELSE 0 END, c._scd_id) AS _next_at,
           c._empty,
           CASE WHEN c._empty = 'removal' OR c._empty IS NULL AND c._at >= v._valid_to
                THEN 'True' ELSE 'False' END AS _is_deleted
    FROM cuts AS c
    JOIN linked AS v ON v._row_id = c._row_id
)
SELECT {{>ask/shown_columns}},
       coalesce(v._scd_id, {{>styles/scd_id}}) AS {{dbt_scd_id}},
       coalesce({{#update_time}}CASE WHEN v._is_deleted = 'False' THEN {{>styles/updated_at}} END, {{/update_time}}{{!
       }}v._updated_at, v._valid_from) AS {{dbt_updated_at}},
       v._valid_from AS {{dbt_valid_from}},
       {{>styles/valid_to}} AS {{dbt_valid_to}}{{#shows_removals}},
       CAST(v._is_deleted AS VARCHAR) AS {{dbt_is_deleted}}{{/shows_removals}}
FROM (
    SELECT p.*, CASE WHEN _empty IS NULL THEN _next_at ELSE _valid_from END AS _valid_to
    FROM pieces AS p
{{^shows_removals}}
    WHERE _is_deleted = 'False'
{{/shows_removals}}
) AS v

-- name: dimension
-- inputs: dimension_key, dimension_from, dimension_to, dimension_is_current, columns(column, type),
--         wanted_key()
{{! Only version 1 reaches back, so that no fact meets a later version in place of a pruned one. The
    unknown member's NULLs have types, or PostgreSQL would drop a decimal's precision. }}
SELECT {{>ask/shown_columns}},
       v._row_id AS {{dimension_key}},
       v._joins_from AS {{dimension_from}},
       v._joins_to AS {{dimension_to}},
       v._is_current AS {{dimension_is_current}}
FROM (
    SELECT {{#columns}}v.{{column}}, {{/columns}}v._row_id, v._valid_from,
           CASE WHEN v._version = 1 THEN TIMESTAMP '0001-01-01 00:00:00'
                ELSE v._valid_from END AS _joins_from,
           coalesce(v._valid_to, TIMESTAMP '9999-12-31 00:00:00') AS _joins_to,
           CASE WHEN v._valid_to IS NULL THEN TRUE ELSE FALSE END AS _is_current
    FROM (
        {{>styles/versions}}
    ) AS v
{{^wanted_key}}
    UNION ALL
    SELECT {{#columns}}CAST(NULL AS {{type}}), {{/columns}}CAST(-1 AS BIGINT), NULL, NULL, NULL, NULL
{{/wanted_key}}
) AS v

-- name: history
-- inputs: body
{{! A style's query, in the order of `varve history`. }}
{{body}}
ORDER BY {{>ask/key_order}}, _valid_from

-- name: versions
-- inputs: stores_key_hash, keys, key_digest, by_day, looks_back, versions
{{! The versions of the wanted key, or of all keys. }}
SELECT v.*,
       {{#stores_key_hash}}(SELECT k._key_hash FROM {{keys}} AS k WHERE k._key_id = v._key_id){{/stores_key_hash}}{{^stores_key_hash}}{{key_digest}}{{/stores_key_hash}} AS _key_hash,
{{#by_day}}
       coalesce(v._delivered_at, v._valid_from) AS _began_at
{{/by_day}}
{{^by_day}}
       v._valid_from AS _began_at
{{/by_day}}
FROM (
{{#looks_back}}
    {{>common/known_versions}}
{{/looks_back}}
{{^looks_back}}
    SELECT * FROM {{versions}} WHERE _retired IS NULL
{{/looks_back}}
) AS v
{{>ask/key_filter}}

-- name: ended
-- inputs: events, table_name
{{! Opens a query with `ended`: the versions, with the full time and the source of their end. }}
WITH linked AS (
    {{! The versions, each with what it needs to know of the key's others. }}
    SELECT v.*,
           min(_valid_from) OVER (PARTITION BY _key_id) AS _arrived_at,
           {{>styles/is_last}} AS _is_last,
           lag(_valid_to) OVER {{>styles/by_time}} AS _previous_end,
           CASE WHEN lead(_valid_from) OVER {{>styles/by_time}} = _valid_to
                THEN lead(_began_at) OVER {{>styles/by_time}} END AS _succeeded_at
    FROM (
        {{>styles/versions}}
    ) AS v
    {{>styles/windows}}
),
removals AS (
    {{! For each of `linked` that ended without a successor, the standing loads that spoke at its
        end. Rank 1 made the removal: the load that wrote the end, else the latest that named the
        key, else the latest of all. }}
    SELECT s._row_id, s._delivered_at, l.source AS _source,
           row_number() OVER (
               PARTITION BY s._row_id
               ORDER BY CASE WHEN s._load = s._writer THEN 0 ELSE s._remoteness END,
                        s._load DESC, s._delivered_at DESC) AS _rank
    FROM (
        SELECT v._row_id, coalesce(v._closed, v._created) AS _writer, e._load, e._at AS _delivered_at,
               1 AS _remoteness
        FROM linked AS v
        JOIN {{events}} AS e ON e._key_id = v._key_id AND e._at = v._valid_to
        WHERE v._succeeded_at IS NULL
        UNION ALL
        SELECT v._row_id, coalesce(v._closed, v._created), d.load_id, d.delivered_at, 2
        FROM linked AS v
        JOIN varve_meta.deliveries AS d ON d.table_name = {{table_name}} AND d.stated_at = v._valid_to
        WHERE v._succeeded_at IS NULL
    ) AS s
    JOIN varve_meta.loads AS l ON l.load_id = s._load
    WHERE {{>styles/load_stands}}
),
ended AS (
    SELECT v.*, coalesce(v._succeeded_at, r._delivered_at, v._valid_to) AS _ended_at,
           coalesce(r._source, v._source) AS _ended_by
    FROM linked AS v
    LEFT JOIN removals AS r ON r._row_id = v._row_id AND r._rank = 1
)

-- name: load_stands
-- inputs: looks_back, known_at
{{! Whether the load `l` has run, and was not undone. }}
{{#looks_back}}l.load_id <= {{known_at}} AND (l.undone_by IS NULL OR l.undone_by > {{known_at}}){{/looks_back}}{{!
}}{{^looks_back}}l.undone_by IS NULL{{/looks_back}}

-- name: wiped_row_ids
-- inputs: table_name
{{! How many _row_ids were given out before the last overwrite. }}
SELECT coalesce(max(last_row_id), 0) FROM varve_meta.loads
WHERE table_name = {{table_name}}
  AND load_id < (SELECT max(load_id) FROM varve_meta.loads WHERE table_name = {{table_name}} AND mode = 'overwrite')

-- name: updated_at
-- inputs: column
CAST(v.{{column}} AS TIMESTAMP(6))

-- name: valid_to
-- inputs: has_open_end, open_end
{{#has_open_end}}coalesce(v._valid_to, {{open_end}}){{/has_open_end}}{{^has_open_end}}v._valid_to{{/has_open_end}}

-- name: by_time
{{! This and the next three keep the text that warehouses have stored, where SQL Server needs another. }}
by_time

-- name: windows
WINDOW by_time AS (PARTITION BY _key_id ORDER BY _valid_from)

-- name: is_last
lead(_valid_from) OVER by_time IS NULL

-- name: holds
{{! Follows a boolean that is a condition. }}

-- name: last_moment
{{! A microsecond before the end. }}
v._valid_to - INTERVAL '0.000001' SECOND

-- name: scd_id
-- inputs: start()
md5({{>hash/encode_key}} || {{#start}}{{>hash/timestamp}}{{/start}})

-- name: from_utc
{{! Comes before the time that in_zone follows. }}

-- name: in_zone
-- inputs: has_zone_name, zone, has_offset, offset_seconds
{{! Follows a time in UTC, and makes it the reading of a clock in the table's time zone. }}
{{#has_zone_name}} AT TIME ZONE 'UTC' AT TIME ZONE {{zone}}{{/has_zone_name}}{{!
}}{{#has_offset}} + INTERVAL {{offset_seconds}} SECOND{{/has_offset}}
