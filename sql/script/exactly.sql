{{! Follows a value, where a dialect must be told to compare it exactly. }}
