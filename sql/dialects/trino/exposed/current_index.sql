{{! Trino has no indexes. }}
