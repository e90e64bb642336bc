DESCRIBE {{object}}
