-- T_vault as a table. A key's hash and a start identify a row of `body`, which is the style's query.

-- name: identify
{{! Follows the table's creation, where rows cannot be deleted from it as it is. }}

-- name: add_column
-- inputs: object, name, type
ALTER TABLE {{object}} ADD COLUMN IF NOT EXISTS {{name}} {{type}}

-- name: delete_outdated
-- inputs: object, body, shown(name), vault_source, vault_hash, vault_is_deleted
-- Remove the rows that the history no longer has. A load in time order leaves none.
DELETE FROM {{object}} AS kept
WHERE NOT EXISTS (
    SELECT 1
    FROM (
{{body}}
    ) AS fresh
    WHERE {{>satellite/same_row}}
      AND fresh.{{vault_hash}} = kept.{{vault_hash}}
      AND fresh.{{vault_is_deleted}} = kept.{{vault_is_deleted}}
      AND fresh.{{vault_source}} IS NOT DISTINCT FROM kept.{{vault_source}}
{{#shown}}
      AND fresh.{{name}} IS NOT DISTINCT FROM kept.{{name}}
{{/shown}}
)

-- name: insert_missing
-- inputs: object, body
-- Add the satellite's new rows.
INSERT INTO {{object}} ({{>satellite/names}})
SELECT {{>satellite/names}}
FROM (
{{body}}
) AS fresh
WHERE NOT EXISTS (SELECT 1 FROM {{object}} AS kept WHERE {{>satellite/same_row}})

-- name: same_row
-- inputs: vault_key, vault_from
fresh.{{vault_key}} = kept.{{vault_key}} AND fresh.{{vault_from}} = kept.{{vault_from}}

-- name: names
-- inputs: shown(name), vault_key, vault_from, vault_source, vault_hash, vault_is_deleted
{{#shown}}{{name}}, {{/shown}}{{vault_key}}, {{vault_from}}, {{vault_source}}, {{vault_hash}}, {{vault_is_deleted}}
