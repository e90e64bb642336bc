{{! The fewest digits that tell the number, with one decimal at least. }}
regexp_replace(CASE WHEN abs({{column}}) < 1
                    THEN CAST(CAST(CAST(CAST({{column}} AS DOUBLE) AS VARCHAR) AS DECIMAL(38, 30)) AS VARCHAR)
                    ELSE CAST(CAST(CAST(CAST({{column}} AS DOUBLE) AS VARCHAR) AS DECIMAL(38, 17)) AS VARCHAR) END,
               '(\.\d+?)0*$', '$1')
