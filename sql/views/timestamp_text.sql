{{! Without the fraction's trailing zeros. }}
regexp_replace({{>hash/timestamp}}, '\.0+$|(?<=[1-9])0+$', '')
