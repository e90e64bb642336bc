{{! One low estimate makes a nested loop take hours, and a merge join sorts text by the database's
    collation. A hash join is never much worse than the best. NULL restores a setting. }}
SELECT set_config(setting, {{#many_rows}}'off'{{/many_rows}}{{^many_rows}}NULL{{/many_rows}}, TRUE)
FROM (VALUES ('enable_nestloop'), ('enable_mergejoin')) AS joins (setting)
