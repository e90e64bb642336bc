decode({{value}}, 'hex')
