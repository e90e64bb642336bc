{{! Or a column is computed anew for each use of it. }}
OFFSET 0
