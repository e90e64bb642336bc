DELETE FROM {{stage}} WHERE _place IN (SELECT _place FROM {{suppressed_rows}})
