-- dialect: tsql

-- name: usage
-- inputs: stage_comment, procedure_comment
-- THIS T-SQL IS UNRUN. It was written for SQL Server 2019 or later and has passed a parser, but no
-- server. Before you trust it, compare its history and hashes with those of varve load.
--
-- Run this file once: sqlcmd -b -x -I -f 65001 -i FILE. For each delivery:
--   1. Fill {{stage_comment}} with its rows.
--   2. EXEC {{procedure_comment}} '2024-01-02T09:00:00', N'crm';
-- A load is one transaction: one that is refused or fails leaves no trace. Deliveries must come in
-- time order, and hold each key once.

SET QUOTED_IDENTIFIER ON;
SET ANSI_NULLS ON;
GO

-- name: load
-- inputs: procedure, body
CREATE OR ALTER PROCEDURE {{procedure}}
    @delivered_at DATETIME2(6),     -- the time for which the stage speaks, in UTC
    @source NVARCHAR(4000) = NULL,  -- a label for the log and for _source
    @max_deletes BIGINT = NULL      -- how many keys may go, or NULL for the table's own limit
AS
BEGIN
SET NOCOUNT ON;
SET XACT_ABORT ON;
DECLARE @refusal NVARCHAR(2048);
DECLARE @lock INT;
BEGIN TRANSACTION;

-- One load at a time.
EXEC @lock = sp_getapplock @Resource = N'varve warehouse', @LockMode = N'Exclusive';
IF @lock < 0
    THROW 50000, N'another load holds the warehouse', 1;

{{body}}

COMMIT TRANSACTION;
END;
GO

-- name: make
-- inputs: table, query
SELECT * INTO {{table}} FROM (
{{query}}
) made

-- name: drop
-- inputs: table
DROP TABLE {{table}}

-- name: raise
-- inputs: in_procedure, query
{{^in_procedure}}
DECLARE @refusal NVARCHAR(2048);
{{/in_procedure}}
SET @refusal = (SELECT REPLACE(LEFT(MIN(problem), 1000), '%', '%%') FROM (
{{query}}
) problems);
IF @refusal IS NOT NULL
    THROW 50000, @refusal, 1

-- name: unless_schema
-- inputs: name, create
{{! CREATE SCHEMA must be a batch of its own. }}
IF SCHEMA_ID(PARSENAME({{name}}, 1)) IS NULL
    EXEC sp_executesql {{create}}

-- name: unless_table
-- inputs: name, create
IF OBJECT_ID({{name}}) IS NULL
{{create}}

-- name: delivery
(SELECT @delivered_at AS delivered_at, @source AS source, @max_deletes AS max_deletes)

-- name: now
CAST(SYSUTCDATETIME() AS DATETIME2(6))

-- name: user
SUSER_SNAME()

-- name: any_order
ORDER BY (SELECT NULL)

-- name: exactly
-- inputs: is_text, is_json
{{#is_text}} COLLATE Latin1_General_100_BIN2{{/is_text}}{{#is_json}} COLLATE Latin1_General_100_BIN2{{/is_json}}

-- name: odd_key
-- inputs: composite, key(is_text, column)
{{! SQL Server compares text without its trailing spaces. A composite key's encoding has lengths. }}
{{^composite}}
{{#key}}
{{#is_text}}
WHEN DATALENGTH({{column}}) <> DATALENGTH(RTRIM({{column}})) THEN 'the key ends in a space, which SQL Server would ignore'
{{/is_text}}
{{/key}}
{{/composite}}
