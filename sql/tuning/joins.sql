{{! Says whether joins are to be planned for `many_rows`, on an engine that needs telling. }}
