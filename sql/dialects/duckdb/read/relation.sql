{{! The rows of a delivery, from the table function that reads its files. }}
{{function}}()
