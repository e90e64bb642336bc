{{! The stored versions, as a table function reads them. }}
{{versions}}
