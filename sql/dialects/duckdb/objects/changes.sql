SELECT schema_name, name, kind, definition,
       CASE WHEN definition IS NULL THEN 'dropped'
            WHEN earlier IS NULL THEN 'created'
            ELSE 'changed' END AS change
FROM (
  SELECT schema_name, name, kind, earlier,
         CASE WHEN definition = earlier OR kind <> 'view' THEN definition
              ELSE {{>objects/settled_view}} END AS definition
  FROM (
    {{present}}
  ) AS present
  FULL JOIN (
    SELECT schema_name, name, kind, definition AS earlier
    FROM (
      {{>objects/latest}}
    ) AS latest
    WHERE kind {{#routines}}={{/routines}}{{^routines}}<>{{/routines}} 'macro'
  ) AS recorded USING (schema_name, name, kind)
) AS compared
WHERE definition IS DISTINCT FROM earlier
