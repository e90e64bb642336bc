#!/usr/bin/env -S python3 -S
"""Reach a warehouse on a server without varve, for tests.

Usage: warehouse.py sql URL STATEMENT...    runs each, and prints the rows with commas between values
       warehouse.py contents URL            prints every object, and a checksum of each table's rows
       warehouse.py rows URL                prints the rows of every table
"""

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

# Debian's /usr/bin/psql is a Perl wrapper that takes longer than most statements.
PSQL = max(Path("/usr/lib/postgresql").glob("*/bin/psql"), default="psql")

# xmin changes whenever a row is written, even with the same values.
POSTGRES_CONTENTS = r"""
CREATE TEMP VIEW own AS SELECT oid, xmin AS written, nspname FROM pg_namespace
WHERE nspname !~ '^pg_' AND nspname <> 'information_schema';
SELECT nspname, written FROM own ORDER BY 1;
SELECT c.oid::regclass::text, c.xmin FROM pg_class c JOIN own ON own.oid = relnamespace ORDER BY 1;
SELECT p.oid::regprocedure::text, p.xmin FROM pg_proc p JOIN own ON own.oid = pronamespace ORDER BY 1;
SELECT format('SELECT %L, count(*), sum(hashtextextended(t.xmin || ROW(t.*)::text, 0)) FROM %1$s t',
              c.oid::regclass)
FROM pg_class c JOIN own ON own.oid = relnamespace WHERE relkind IN ('r', 'm') ORDER BY 1 \gexec
"""

TRINO_OWN = "table_schema NOT IN ('information_schema', 'system')"


class Failed(Exception):
    """The engine refused a statement."""


def run_on_postgres(url: str, script: str) -> list[str]:
    done = subprocess.run(
        [PSQL, "-XqAt", "-F,", "-v", "ON_ERROR_STOP=1", url],
        input=script, capture_output=True, encoding="utf-8", check=False,
    )
    if done.returncode:
        raise Failed(done.stderr)
    return done.stdout.splitlines()


def run_on_trino(url: str, statement: str, session: str = "") -> list[list]:
    import urllib.request  # only here, as it takes longer than a statement on PostgreSQL

    parts = urlsplit(url)
    headers = {
        "X-Trino-User": parts.username,
        "X-Trino-Catalog": parts.path.strip("/"),
        "X-Trino-Time-Zone": "UTC",
        "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
        "X-Trino-Session": session,
    }
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    address, body, rows = f"http://{parts.hostname}:{parts.port}/v1/statement", statement.encode(), []
    while address:
        with opener.open(urllib.request.Request(address, body, headers)) as reply:
            page = json.load(reply)
        if "error" in page:
            raise Failed(page["error"]["message"])
        rows += page.get("data", [])
        address, body = page.get("nextUri"), None
    return rows


def as_text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def run_sql(url: str, *statements: str) -> list[str]:
    if not url.startswith("trino"):
        return run_on_postgres(url, ";\n".join(statements))
    return [",".join(map(as_text, row)) for each in statements for row in run_on_trino(url, each)]


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def trino_contents(url: str) -> list[str]:
    objects = run_on_trino(url, f"""
        SELECT table_schema, table_name, table_type, view_definition,
               array_agg(ARRAY[column_name, data_type] ORDER BY ordinal_position)
        FROM information_schema.tables
        LEFT JOIN information_schema.views USING (table_catalog, table_schema, table_name)
        JOIN information_schema.columns USING (table_catalog, table_schema, table_name)
        WHERE {TRINO_OWN} GROUP BY 1, 2, 3, 4 ORDER BY 1, 2""")
    checksums = [
        f"SELECT {number}, count(*), checksum(ROW({', '.join(quoted(c) for c, _ in columns)})) "
        f"FROM {quoted(schema)}.{quoted(name)}"
        for number, (schema, name, kind, _, columns) in enumerate(objects) if kind == "BASE TABLE"
    ]
    rows = run_on_trino(url, " UNION ALL ".join(checksums)) if checksums else []
    return [json.dumps(line) for line in objects + sorted(rows)]


def contents(url: str) -> list[str]:
    return trino_contents(url) if url.startswith("trino") else run_on_postgres(url, POSTGRES_CONTENTS)


def all_rows(url: str) -> list[str]:
    tables = run_sql(url, """
        SELECT 'SELECT * FROM "' || table_schema || '"."' || replace(table_name, '"', '""') || '"'
        FROM information_schema.tables WHERE table_type = 'BASE TABLE'
        AND table_schema NOT IN ('information_schema', 'pg_catalog', 'system')""")
    return run_sql(url, *tables)


if __name__ == "__main__":
    ACTIONS = {"sql": run_sql, "contents": contents, "rows": all_rows}
    if len(sys.argv) < 3 or sys.argv[1] not in ACTIONS:
        sys.exit(__doc__)
    try:
        sys.stdout.writelines(f"{line}\n" for line in ACTIONS[sys.argv[1]](*sys.argv[2:]))
    except Failed as failure:
        sys.exit(f"error: {failure}")
