{{! Tells these views from users' own. }}
COMMENT ON VIEW {{object}} IS {{mark}}
