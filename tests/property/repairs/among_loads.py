#!/usr/bin/env python3
"""Play repairs among the random loads, late files and undos of run.py, and compare with its ledger.

Prints TAP. A failure comes with a shell script that replays it.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

from features_events import EVENTS
from features_inputs import INPUTS, BadFiles
from features_repairs import REPAIRS
from features_table import TABLE
from repairs_story import RepairStory
from runner import main

# The guards count erased keys otherwise than the ledger, which keeps them.
FEATURES = [*TABLE, *REPAIRS, *EVENTS, *(feature for feature in INPUTS if feature is not BadFiles)]


def tell(random):
    features = [feature() for feature in FEATURES if random.random() < feature.share]
    name = " ".join(type(feature).__name__ for feature in features)
    return name, lambda terminal: RepairStory(terminal, random, features).play()


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=3))
