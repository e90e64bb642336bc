{{! Follows a column whose values no compression can shrink, where an engine can be told so. }}
