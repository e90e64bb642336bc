{{! Renews the statistics of a table's storage, on an engine that needs telling. }}
