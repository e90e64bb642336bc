"""Usage: frame_job.py CLOCK JOB ARGUMENT...    Does one job of the scenario `frames`, and writes its seconds to CLOCK.

They leave out the imports, and the making of a frame that is to be loaded.
"""

import importlib
import sys
import time
from collections.abc import Callable
from pathlib import Path

# Those of scripts/python-env, which the type checker does not see. DuckDB's client would import pyarrow on the clock.
duckdb, polars, varve, _ = map(importlib.import_module, ("duckdb", "polars", "varve", "pyarrow.dataset"))
DATABASE = "warehouse.duckdb"


def prepare(job: str, *arguments: str) -> Callable[[], object]:
    w = varve.open(DATABASE)
    if job == "load":
        contender, file, at = arguments
        data = file if contender == "parquet" else polars.read_parquet(file)
        return lambda: w.load("account", data, key="id", at=at)
    if job == "client":
        return lambda: duckdb.connect(DATABASE, read_only=True).sql(*arguments).pl()
    return lambda: polars.DataFrame(getattr(w, job)(*arguments))


if __name__ == "__main__":
    work = prepare(*sys.argv[2:])
    started = time.perf_counter()
    outcome = work()  # kept, so that its freeing is not timed
    Path(sys.argv[1]).write_text(str(time.perf_counter() - started))
