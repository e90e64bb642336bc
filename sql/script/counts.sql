-- Count the difference.
SELECT * FROM (
    {{>load/count_difference}}
) counted (added, changed, removed, refreshed)
