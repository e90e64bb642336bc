"""The command line and the TAP report of a property test."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

from terminal import Failure, Terminal

# A story's name, and the function that plays it.
Plot = tuple[str, Callable[[Terminal], None]]
Teller = Callable[[Random], Plot]


def play(tell: Teller, options: argparse.Namespace, number: int, case: int) -> bool:
    seed = options.seed
    name, story = tell(Random(f"{seed}/{case}"))
    title = f"{number} - seed {seed}, story {case}: {name}"
    with tempfile.TemporaryDirectory(prefix="varve-property-") as folder:
        terminal = Terminal(options.varve.resolve(), Path(folder), options.fresh_db)
        if options.sieve:
            terminal.export(VARVE_SIEVE=str(options.sieve))
        try:
            story(terminal)
        except Failure as failure:
            print(f"not ok {title}", *(f"# {line}" for line in str(failure).splitlines()), sep="\n")
            print(f"# Run it again with --seed {seed} --only {case}, or with this script:")
            print(*terminal.script, sep="\n", flush=True)
            return False
    print(f"ok {title}", flush=True)
    return True


def main(description: str, tell: Teller, cases: int) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--varve", type=Path, default=Path("build/varve"), help="the program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=cases, help="how many stories")
    parser.add_argument("--only", type=int, metavar="CASE", help="play just this story")
    parser.add_argument("--sieve", type=int, metavar="BYTES", help="sieve every file, in such stretches")
    parser.add_argument("--fresh-db", metavar="COMMAND", default=os.getenv("VARVE_TEST_FRESH_DB"),
                        help="prints the URL of an empty warehouse on a server")
    options = parser.parse_args()
    first = options.cases + 1 if options.fresh_db else 1  # a server plays the stories after DuckDB's
    chosen = [options.only] if options.only else range(first, first + options.cases)
    print(f"1..{len(chosen)}")
    results = [play(tell, options, number, case) for number, case in enumerate(chosen, 1)]
    return 0 if all(results) else 1
