-- SQL Server gets the standard text of every statement that a printed load has, respelled by
-- src/engine/respell.c. So such a text uses no condition as a value, compares a boolean with TRUE or
-- FALSE, has no WINDOW clause, and has WITH only at its start. tests/command/sql/tsql.bats checks that.
-- dialect: tsql

-- name: usage
-- inputs: stage_comment, procedure_comment
-- THIS T-SQL IS UNRUN ON SQL SERVER. It was written for 2019 or later.
-- docs/how-to/load-without-varve.md says how it was checked. Before you trust it, compare its
-- history and hashes with those of varve load.
--
-- Run this file once: sqlcmd -b -x -I -f 65001 -i FILE. For each delivery:
--   1. Fill {{stage_comment}} with its rows.
--   2. EXEC {{procedure_comment}} '2024-01-02T09:00:00', N'crm';
-- A load is one transaction: one that is refused or fails leaves no trace.

SET QUOTED_IDENTIFIER ON;
SET ANSI_NULLS ON;
SET ANSI_PADDING ON;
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
-- inputs: with_clause, table, main_query
{{! WITH must begin a statement. }}
{{with_clause}}SELECT * INTO {{table}} FROM (
{{main_query}}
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

-- name: differs
-- inputs: is_negated, left, right
{{! IS DISTINCT FROM came with 2022. Without the lengths, trailing spaces and zero bytes would not count. }}
{{#is_negated}}NOT {{/is_negated}}EXISTS (SELECT {{left}}, DATALENGTH({{left}}) EXCEPT SELECT {{right}}, DATALENGTH({{right}}))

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
{{#is_text}}{{>script/collation}}{{/is_text}}{{#is_json}}{{>script/collation}}{{/is_json}}

-- name: collation
 COLLATE Latin1_General_100_BIN2

-- name: odd_key
-- inputs: composite, key(is_text, is_json)
{{! SQL Server compares text without its trailing spaces. A composite key's encoding has lengths. }}
{{^composite}}
{{#key}}
{{#is_text}}
{{>script/padded_key}}
{{/is_text}}
{{#is_json}}
{{>script/padded_key}}
{{/is_json}}
{{/key}}
{{/composite}}

-- name: padded_key
-- inputs: column
WHEN DATALENGTH({{column}}) <> DATALENGTH(RTRIM({{column}})) THEN 'the key ends in a space, which SQL Server would ignore'
