ALTER TABLE IF EXISTS {{kept}} RENAME TO {{object}}
