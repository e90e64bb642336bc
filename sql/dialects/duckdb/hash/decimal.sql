{{! Drops the fraction's trailing zeros, and adds the 0 that DuckDB omits for DECIMAL(n,n). }}
replace(regexp_replace(regexp_replace(CAST({{column}} AS VARCHAR), '^\.', '0.'), '\.0*$|(\.\d*[1-9])0*$', '\1'), '-.', '-0.')
