{{! What varve drops need not come back, even if it was set aside before. }}
UPDATE pg_temp.varve_set_aside
SET is_wanted = FALSE, creation = NULL
WHERE schema_name = {{root_schema}} AND name = {{root_name}} AND kind = {{root_kind}}
