SELECT count(*)
FROM (
  {{>objects/changes}}
) AS d
