{{#in_procedure}}
_refusal := (SELECT MIN(problem) FROM (
{{query}}
) problems);
IF _refusal IS NOT NULL THEN
    RAISE EXCEPTION '%', _refusal;
END IF
{{/in_procedure}}
{{^in_procedure}}
DO {{quote}}
DECLARE _refusal TEXT := (SELECT MIN(problem) FROM (
{{query}}
) problems);
BEGIN
    IF _refusal IS NOT NULL THEN
        RAISE EXCEPTION '%', _refusal;
    END IF;
END
{{quote}}
{{/in_procedure}}
