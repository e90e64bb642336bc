{{! A withdrawn row with a value that the table's columns no longer hold. It keeps its hash. }}
(_retired IS NOT NULL AND (FALSE
{{#former}}
    OR _retired <= {{until}} AND {{column}} IS NOT NULL{{#has_successor}} AND {{successor}} IS NULL{{/has_successor}}
{{/former}}
))
