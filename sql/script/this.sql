-- What the steps below need to know of this load.
SELECT ({{>script/next_load}}) AS load_id,
       p.delivered_at, p.stated_at, p.source, p.max_deletes,
       (SELECT COUNT(*) FROM {{stage}}) AS row_count,
       (SELECT COALESCE(MAX(last_row_id), 0) FROM varve_meta.loads WHERE table_name = {{table_name}}) AS last_row_id,
{{#has_row_times}}
       (SELECT MAX(l.stated_at) FROM (
            {{>script/standing}}
        ) l, {{>script/delivery}} d WHERE l.mode <> 'delta' AND l.stated_at < d.delivered_at) AS previous_full,
{{/has_row_times}}
       CASE WHEN p.stated_at <= (SELECT MAX(latest_at) FROM varve_meta.loads WHERE table_name = {{table_name}} AND mode <> 'undo')
            THEN 0 ELSE 1 END AS is_newest
FROM (
    SELECT delivered_at, {{#by_day}}CAST(CAST(delivered_at AS DATE) AS TIMESTAMP(6)){{/by_day}}{{^by_day}}delivered_at{{/by_day}} AS stated_at,
           COALESCE(source, 'stage') AS source, max_deletes
    FROM {{>script/delivery}} given
) p
