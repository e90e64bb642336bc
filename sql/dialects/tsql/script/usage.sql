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
