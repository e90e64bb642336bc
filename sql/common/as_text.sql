{{! A column's value as text for people to read, NULL for NULL. }}
CAST({{column}} AS VARCHAR)
