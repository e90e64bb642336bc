-- Each overwrite wipes the one before it, so only the last batch counts.
DELETE FROM {{stage}} WHERE _delivered_at < {{delivered_at}}
