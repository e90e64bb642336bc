"""Reads the results in the TAP that bats, cmocka, node and the Python tests print."""

import re
from typing import NamedTuple

# Node indents a nested test.
LINE = re.compile(r"^ *(ok|not ok) \d+(.*)$", re.MULTILINE)
# A test marked TODO is not held to its result, so it counts as skipped.
DIRECTIVE = re.compile(r" # (?:skip|todo)\b ?", re.IGNORECASE)
# How only_on, in tests/helpers.bash, begins its reason.
OTHER_ENGINE = "only on "


class Result(NamedTuple):
    test: str
    verdict: str  # passed, failed or skipped
    reason: str = ""

    def is_unexcused_skip(self) -> bool:
        return self.verdict == "skipped" and not self.reason.startswith(OTHER_ENGINE)


def read_line(word: str, rest: str) -> Result:
    test, *reason = DIRECTIVE.split(rest, maxsplit=1)
    test = test.strip().removeprefix("- ")
    if reason and not test:
        # cmocka writes a skipped test as "not ok 2 # SKIP name".
        return Result(reason[0], "skipped")
    if word == "not ok":
        return Result(test, "failed")
    return Result(test, "skipped", reason[0]) if reason else Result(test, "passed")


def read_results(output: str, status: int) -> list[Result]:
    results = [read_line(word, rest) for word, rest in LINE.findall(output)]
    # A crash, a leak found at exit and a suite without tests print no "not ok".
    if (status != 0 or not results) and all(result.verdict != "failed" for result in results):
        results.append(Result("the suite as a whole", "failed"))
    return results
