encode({{column}}, 'hex')
