{{! A microsecond before the end. Intervals count milliseconds, so the last three digits go by text. }}
CASE WHEN CAST(v._valid_to AS VARCHAR) LIKE '%000'
     THEN CAST(substr(CAST(v._valid_to - INTERVAL '0.001' SECOND AS VARCHAR), 1, 23) || '999' AS TIMESTAMP(6))
     ELSE CAST(substr(CAST(v._valid_to AS VARCHAR), 1, 23)
               || format('%03d', CAST(substr(CAST(v._valid_to AS VARCHAR), 24) AS INTEGER) - 1) AS TIMESTAMP(6)) END
