{{! Unlike replacing the view, this fails once another writer has dropped it. }}
COMMENT ON VIEW {{object}} IS {{comment}}
