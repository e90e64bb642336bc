DELETE FROM {{object}}
