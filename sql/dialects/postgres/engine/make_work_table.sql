{{! The query may read the table that it replaces. }}
CREATE TEMP TABLE work_in_the_making AS
{{query}}
;
{{>engine/drop_work_table}};
ALTER TABLE pg_temp.work_in_the_making RENAME TO {{table}};
{{>engine/analyze}}
