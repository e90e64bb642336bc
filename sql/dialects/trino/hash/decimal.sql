{{! Drops the fraction's trailing zeros. }}
regexp_replace(CAST({{column}} AS VARCHAR), '\.0*$|(\.\d*[1-9])0*$', '$1')
