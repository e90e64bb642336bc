{{! MariaDB forgets the ORDER BY of a subquery that it merges. MySQL keeps it, and skips the comment. }}
SET @varve = NULL /*M! , SESSION optimizer_switch = 'derived_merge=off' */
