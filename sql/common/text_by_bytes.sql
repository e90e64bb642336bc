{{! Follows text in ORDER BY where an engine would otherwise sort it by a language's rules. }}
