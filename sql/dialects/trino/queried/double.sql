CAST(format('%s', {{column}}) AS {{type}})
