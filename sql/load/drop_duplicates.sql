-- One row speaks for each key and time.
DELETE FROM {{stage}}
WHERE _problem IS NULL AND _place IN (SELECT _place FROM {{duplicates}} WHERE _place <> _winner)
