{{! Deletes nothing, as the column is new, but makes a snapshot that has it. Gates and readers see
    a snapshot with the columns of its time. }}
DELETE FROM {{object}} WHERE {{column}} IS NOT NULL
