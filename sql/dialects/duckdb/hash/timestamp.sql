strftime({{column}}, '%Y-%m-%d %H:%M:%S.%f')
