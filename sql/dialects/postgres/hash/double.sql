{{! The IEEE 754 bits, with one zero and one NaN. }}
CASE {{column}} WHEN 0 THEN '0000000000000000' WHEN 'NaN' THEN '7ff8000000000000' ELSE encode(float8send({{column}}), 'hex') END
