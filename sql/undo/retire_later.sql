-- Retire what was written or closed since then.
UPDATE {{versions}} SET _retired = {{load}}
WHERE _retired IS NULL AND (_created > {{known_at}} OR _closed > {{known_at}})
