{{! The last arguments of a regexp_replace. json_format alone would also escape emoji. }}
'(["\\\x00-\x1f])', special -> regexp_replace(json_format(CAST(special[1] AS JSON)), '^"|"$')
