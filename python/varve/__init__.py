"""Turn repeated extracts into history that can be trusted.

    with varve.open("warehouse.duckdb") as warehouse:
        warehouse.load("customer", frame, key="id", at="2024-01-01")
        polars.DataFrame(warehouse.show("customer", at="2024-01-03"))
"""

from ._library import library
from .errors import Error, Failure, Notice, Refused, UsageError
from .results import Result, Stream
from .row import Row
from .warehouse import Warehouse, open

__version__: str = library.varve_version().decode()
__all__ = ["Error", "Failure", "Notice", "Refused", "Result", "Row", "Stream", "UsageError", "Warehouse", "open"]
