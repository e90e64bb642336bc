{{! RTRIM drops only spaces, so the zeros pass through being spaces. }}
(CASE WHEN {{column}} = ROUND({{column}}, 0, 1) THEN CAST(CAST({{column}} AS DECIMAL(38, 0)) AS VARCHAR)
      ELSE REPLACE(RTRIM(REPLACE(CAST({{column}} AS VARCHAR), '0', ' ')), ' ', '0') END)
