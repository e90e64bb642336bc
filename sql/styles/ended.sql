{{! Opens a query with `ended`: the versions, with the full time and the source of their end. }}
WITH linked AS (
    {{>styles/neighbours}}
),
removals AS (
    {{>styles/removals}}
),
ended AS (
    SELECT v.*, coalesce(v._succeeded_at, r._delivered_at, v._valid_to) AS _ended_at,
           coalesce(r._source, v._source) AS _ended_by
    FROM linked AS v
    LEFT JOIN removals AS r ON r._row_id = v._row_id AND r._rank = 1
)
