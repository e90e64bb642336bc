-- The dimension's query by itself, over the current rows. Its result is kept in memory.
CREATE TEMP TABLE result AS
SELECT a.*, t.region FROM his.account_current a LEFT JOIN his.town_current t ON t.town = a.town;
