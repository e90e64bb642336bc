-- The type 2 history of {{table_comment}}, for {{engine_title}}. Printed by varve {{version}}.
--
-- Readers use the views. Every version is kept in varve_store, and every load is logged in
-- varve_meta.loads. Times are in UTC. This SQL needs nothing of varve's to run.
--
{{>script/usage}}
