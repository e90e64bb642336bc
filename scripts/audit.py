"""Keeps a record of what several runs of the tests did, and finds the tests that none of them ran."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ctest import ROOT
from tap import Result

CODE = {".bash", ".bats", ".c", ".js", ".py", ".sh"}
# cmake/tests.cmake and pytest find these by their names.
FOUND_BY_NAME = re.compile(r"tests/((.*_test|fuzz/[^/]*_fuzz)\.c|python/conftest\.py)")
COMMENT = re.compile(r'^\s*(#|//|/\*|\* ).*|"""(?s:.*?)"""', re.MULTILINE)


class Run(NamedTuple):
    suite: str
    pattern: str  # empty if the whole suite ran
    engine: str
    results: list[Result]


def note_run(record: Path, run: Run) -> None:
    """In one write, as other suites add theirs meanwhile."""
    with record.open("ab", buffering=0) as file:
        file.write(f"{json.dumps(run)}\n".encode())


def read_runs(record: Path) -> Iterator[Run]:
    for line in record.read_text(encoding="utf-8").splitlines():
        suite, pattern, engine, results = json.loads(line)
        yield Run(suite, pattern, engine, [Result(*result) for result in results])


def unrun_suites(suites: list[str], runs: list[Run]) -> Iterator[str]:
    """Only a whole run names all of a suite's tests."""
    whole = {run.suite for run in runs if not run.pattern}
    return (f"{suite}: no step ran the whole suite" for suite in suites if suite not in whole)


def unrun_tests(runs: list[Run]) -> Iterator[str]:
    passed = {(run.suite, result.test) for run in runs for result in run.results if result.verdict == "passed"}
    for run in runs:
        for result in run.results:
            if result.is_unexcused_skip():
                yield f'{run.suite}: "{result.test}" was skipped on {run.engine} ({result.reason or "no reason"})'
            elif (run.suite, result.test) not in passed:
                yield f'{run.suite}: "{result.test}" passed on no engine ({result.reason or result.verdict})'


def is_code(path: Path) -> bool:
    return path.is_file() and "corpus" not in path.parts and (path.suffix in CODE or path.read_bytes()[:2] == b"#!")


def is_used(path: Path, code: dict[Path, str]) -> bool:
    """Whether another file names it. Importing a program does not run its tests."""
    uses = rf"(?<![\w.]){re.escape(path.name)}\b"
    if "__main__" not in code[path]:
        uses += rf"|^(from|import|load) (\S*/)?{re.escape(path.stem)}\b"
    return any(re.search(uses, text, re.MULTILINE) for other, text in code.items() if other != path)


def stray_files(commands: list[list[str]]) -> Iterator[str]:
    files = sorted(filter(is_code, ROOT.glob("tests/**/*")))
    code = {path: COMMENT.sub("", path.read_text(encoding="utf-8")) for path in [*files, ROOT / "cmake/tests.cmake"]}
    started = {ROOT / word for command in commands for word in command}
    for path in files:
        name = str(path.relative_to(ROOT))
        if not (path in started or FOUND_BY_NAME.fullmatch(name) or is_used(path, code)):
            yield f"{name}: it is no suite in cmake/suites.cmake, and no test uses it"


def audit(record: Path, suites: dict[str, list[str]]) -> int:
    runs = list(read_runs(record))
    gaps = {*stray_files(list(suites.values())), *unrun_suites(list(suites), runs), *unrun_tests(runs)}
    for gap in sorted(gaps):
        print(f"NOT RUN {gap}")
    print("hint: mend the skip, or have .ci/run run the test on its engine" if gaps else
          f"Every test of the {len(suites)} suites passed on some engine.")
    return 1 if gaps else 0
