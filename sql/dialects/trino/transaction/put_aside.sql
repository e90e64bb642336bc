ALTER TABLE {{object}} RENAME TO {{kept}}
