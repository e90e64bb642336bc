{{! Stands in for `partitions` until the delivery's are recorded. }}
(SELECT DISTINCT {{load}} AS _load, {{>hash/partition}} AS _partition FROM {{stage}} s) staged
