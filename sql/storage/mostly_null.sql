{{! Follows a column that each load rewrites, where an engine can be spared the choice of compression. }}
