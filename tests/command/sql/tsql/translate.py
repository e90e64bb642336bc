#!/usr/bin/env python3
"""Translate varve's printed T-SQL for PostgreSQL, so that what its statements mean can be tested.

Usage: translate.py [TYPE_OF_BIT] <T-SQL    The output needs builtins.sql.

It changes words and the frames of statements, and never a query's shape. It imitates nothing of SQL
Server's collations, padding or conversions. With a number as the type of BIT, PostgreSQL refuses a
condition that is used as a value, and a BIT that is used as a condition, as SQL Server does.
"""

import re
import sys

QUOTED = re.compile(r"""--[^\n]*|N'(?:[^']|'')*'|"(?:[^"]|"")*\"""")
WORDS = [
    (r" COLLATE Latin1_General_100_BIN2(_UTF8)?", ""),
    (r"CONVERT\(NVARCHAR\(\w+\), ", "in_style("),
    (r"\bN?VARCHAR\(MAX\)", "TEXT"),
    (r"\bNVARCHAR\b", "VARCHAR"),
    (r"\bVARBINARY\(\w+\)", "BYTEA"),
    (r"\bDATETIME2\b", "TIMESTAMP"),
    (r"\bUNIQUEIDENTIFIER\b", "UUID"),
    (r"\bDATEADD\((\w+),", r"DATEADD('\1',"),
    (r"#work_", "work_"),
    (r"@", "arg_"),
]
STATEMENTS = [
    (r"SET (QUOTED_IDENTIFIER|ANSI_\w+|NOCOUNT|XACT_ABORT) ON|(BEGIN|COMMIT) TRANSACTION|DECLARE .*", ""),
    (r"EXEC arg_lock = sp_getapplock .*", ""),
    (r"SET (arg_\w+) = (.*)", r"\1 := \2"),
    (r"IF ([^\n]*)\n +THROW 50000, (.*), 1", r"IF \1 THEN RAISE EXCEPTION '%', \2; END IF"),
    (r"IF ([^\n]*)\n +EXEC sp_executesql (.*)", r"IF \1 THEN EXECUTE \2; END IF"),
    (r"IF (.*?)\nSELECT (.*) INTO (\S+)", r"IF \1 THEN CREATE TABLE \3 AS SELECT \2; END IF"),
    (r"IF (.*?)\s((?:CREATE|ALTER) .*)", r"IF \1 THEN \2; END IF"),
    (r"(.*)SELECT \* INTO (\w+) (.*)", r"CREATE TEMP TABLE \2 AS \1 SELECT * \3"),
    (r"CREATE OR ALTER VIEW (.*)", r"CREATE OR REPLACE VIEW \1"),
]
# A routine that gives rows becomes a view, whose parameters are the settings tsql.NAME.
READER = re.compile(r"CREATE OR ALTER (?:FUNCTION|PROCEDURE) ([<>\d.]+).*?\b(?:RETURN|AS)\s+(SELECT .*?);\s*", re.S)
PROCEDURE = re.compile(r"CREATE OR ALTER PROCEDURE (\S+)(.*?)\bAS\s+BEGIN\s(.*)\bEND;\s*", re.S)


def translate_statement(statement):
    for pattern, replacement in STATEMENTS:
        if match := re.fullmatch(pattern, statement, re.S):
            return match.expand(replacement)
    return statement


def block(statements):
    translated = (translate_statement(statement.strip()) for statement in statements.split(";"))
    body = "".join(f"{statement};\n" for statement in translated if statement)
    return f"$tsql$\nDECLARE arg_refusal TEXT; arg_lock INT := 0;\nBEGIN\n{body}END\n$tsql$;\n"


def translate_batch(batch):
    if match := PROCEDURE.fullmatch(batch):
        return f"CREATE OR REPLACE PROCEDURE {match[1]}({match[2]}) LANGUAGE plpgsql AS {block(match[3])}"
    if match := READER.fullmatch(batch):
        query = re.sub(r"arg_(\w+)", r"CAST(current_setting('tsql.\1', TRUE) AS TIMESTAMP(6))", match[2])
        return f"CREATE OR REPLACE VIEW {match[1]} AS {query};\n"
    return f"DO {block(batch)}"


def translate(script, type_of_bit):
    quoted = []

    def put_aside(match):
        if match[0].startswith("--"):
            return ""
        quoted.append(f"CAST({match[0][1:]} AS TEXT)" if match[0].startswith("N") else match[0])
        return f"<{len(quoted) - 1}>"

    code = QUOTED.sub(put_aside, script)
    for pattern, replacement in [*WORDS, (r"\bBIT\b", type_of_bit)]:
        code = re.sub(pattern, replacement, code)
    code = "".join(translate_batch(batch.strip()) for batch in re.split(r"^GO$", code, flags=re.M))
    return re.sub(r"<(\d+)>", lambda match: quoted[int(match[1])], code)


if __name__ == "__main__":
    sys.stdout.write(translate(sys.stdin.read(), sys.argv[1] if len(sys.argv) > 1 else "BOOLEAN"))
