SELECT since FROM {{object}}
