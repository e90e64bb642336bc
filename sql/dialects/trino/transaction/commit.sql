{{! Fails if another writer has renamed the view, to roll the transaction back. }}
DROP VIEW {{object}}
