{{^in_procedure}}
DECLARE @refusal NVARCHAR(2048);
{{/in_procedure}}
SET @refusal = (SELECT REPLACE(LEFT(MIN(problem), 1000), '%', '%%') FROM (
{{query}}
) problems);
IF @refusal IS NOT NULL
    THROW 50000, @refusal, 1
