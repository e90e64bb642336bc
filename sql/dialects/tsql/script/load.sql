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
