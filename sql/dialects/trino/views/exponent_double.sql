{{! As in 1.5e+22 and 1e-07. }}
regexp_replace(CAST(CAST({{column}} AS DOUBLE) AS VARCHAR), '(?:\.0)?E(-?)(\d+)',
               part -> 'e' || if(part[1] = '-', '-', '+') || lpad(part[2], greatest(2, length(part[2])), '0'))
