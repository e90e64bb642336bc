SELECT subsidiary, id,
       reported.amount AS reported, restated.amount AS restated,
       reported.standing AS reported_standing, restated.standing AS restated_standing,
       reported.size AS reported_size, restated.size AS restated_size
FROM (SELECT * FROM pub_v2.loan_snapshots WHERE snapshot_id = 1) AS reported
FULL JOIN (SELECT * FROM pub_v2.loan_snapshots WHERE snapshot_id = 2) AS restated
  USING (subsidiary, id)
ORDER BY subsidiary, id
