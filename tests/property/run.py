#!/usr/bin/env python3
"""Play random stories of loads against varve and compare every answer with an in-memory ledger.

Prints TAP. A failure comes with a shell script that replays it.
"""

import sys
from random import Random

from features_events import EVENTS
from features_inputs import INPUTS
from features_table import TABLE
from runner import Plot, main
from story import Story

FEATURES = [*TABLE, *EVENTS, *INPUTS]


def tell(random: Random) -> Plot:
    features = [feature() for feature in FEATURES if random.random() < feature.share]
    name = " ".join(type(feature).__name__ for feature in features)
    return name, lambda terminal: Story(terminal, random, features).play()


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=5))
