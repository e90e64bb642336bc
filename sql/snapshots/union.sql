({{earlier}})
UNION ALL
({{later}})
