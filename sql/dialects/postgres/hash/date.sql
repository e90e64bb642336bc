{{! A cast to text would follow the reader's DateStyle. }}
to_char(CAST({{column}} AS TIMESTAMP), 'YYYY-MM-DD')
