#!/usr/bin/env python3
"""Play random stories of loads against varve and compare every answer with an in-memory ledger.

Prints TAP. A failure comes with a shell script that replays it.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from random import Random

from features_events import EVENTS
from features_inputs import INPUTS
from features_table import TABLE
from story import Story
from terminal import Failure, Terminal

FEATURES = [*TABLE, *EVENTS, *INPUTS]


def play(program: Path, seed: int, case: int) -> bool:
    random = Random(f"{seed}/{case}")
    features = [feature() for feature in FEATURES if random.random() < feature.share]
    title = f"{case} - seed {seed}: {' '.join(type(feature).__name__ for feature in features)}"
    with tempfile.TemporaryDirectory(prefix="varve-property-") as folder:
        terminal = Terminal(program, Path(folder))
        try:
            Story(terminal, random, features).play()
        except Failure as failure:
            print(f"not ok {title}", *(f"# {line}" for line in str(failure).splitlines()), sep="\n")
            print(f"# Run it again with --seed {seed} --only {case}, or with this script:")
            print(*terminal.script, sep="\n", flush=True)
            return False
    print(f"ok {title}", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--varve", type=Path, default=Path("build/varve"), help="the program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=10, help="how many stories")
    parser.add_argument("--only", type=int, metavar="CASE", help="play just this story")
    options = parser.parse_args()
    cases = [options.only] if options.only else range(1, options.cases + 1)
    print(f"1..{len(cases)}")
    results = [play(options.varve.resolve(), options.seed, case) for case in cases]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
