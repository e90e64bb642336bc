CREATE OR REPLACE VIEW {{object}} SECURITY INVOKER AS
SELECT {{kind}} AS kind, {{about}} AS about, {{statement}} AS statement
