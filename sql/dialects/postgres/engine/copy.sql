COPY pg_temp.{{table}} FROM STDIN (FORMAT binary)
