{{! A stream that was freed before its end keeps its own transaction open until the next statement,
    which rolls it back. A function registered in between would be lost with it. }}
SELECT 1
