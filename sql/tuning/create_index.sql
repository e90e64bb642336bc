{{! Makes the index that the flags name, on an engine that has use for it. }}
