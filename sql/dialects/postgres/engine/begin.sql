{{! A writer must see what was committed while it waited for a lock. }}
BEGIN ISOLATION LEVEL READ COMMITTED
