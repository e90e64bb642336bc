SHOW CREATE VIEW {{object}}
