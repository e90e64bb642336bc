-- A delivery says nothing about the key of a rejected row, so its other rows are put aside too.
UPDATE {{stage}}
SET _problem = 'another row with this key was rejected',
    _record = {{>load/record_text}}
WHERE _place IN (
    SELECT s._place
    FROM {{stage}} s
    JOIN {{stage}} bad ON bad.{{match}} = s.{{match}}
    WHERE s._problem IS NULL AND bad._problem IS NOT NULL
      AND (bad._delivered_at IS NULL OR bad._delivered_at = s._delivered_at))
