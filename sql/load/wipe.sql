-- An overwrite deletes the history. Key ids survive.
DELETE FROM {{target}} WHERE _load <> {{load}}
