-- An overwrite deletes the history. Key ids survive.
DELETE FROM {{part}} WHERE _load <> {{load}}
