SELECT count(*) AS versions, count(ends) AS closed FROM versions;
