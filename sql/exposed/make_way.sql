{{! Comes before a table is replaced, where create_table.sql needs it. }}
