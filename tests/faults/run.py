#!/usr/bin/env python3
"""Disturb each writing command, and check that it leaves the old state or the new one. Prints TAP.

  fail      fails it at step N, and then kills it there
  kill      kills it at random moments
  edit      rewrites its input at step N
  restart   crashes a PostgreSQL server of its own at step N, and starts it again
  race      pauses a sync at step N, and starts a second
"""

import argparse
import itertools
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

from derived import DERIVATIONS, DerivedTrial
from repairs import REPAIRS, MaintainTrial, RepairTrial
from scene import COMMANDS, ENGINE, Trial
from syncs import SYNCS, SyncTrial

SERVER = Path(__file__).resolve().parents[2] / "scripts" / "postgres-server"
TRIALS = (dict.fromkeys(COMMANDS, Trial) | dict.fromkeys(SYNCS, SyncTrial) | dict.fromkeys(REPAIRS, RepairTrial)
          | dict.fromkeys(DERIVATIONS, DerivedTrial) | {"maintain": MaintainTrial})


def steps(options: argparse.Namespace) -> Iterator[int]:
    return itertools.count(options.random.randint(1, options.every), options.every)


def finish(process: subprocess.Popen[str]) -> tuple[int, str]:
    errors = process.communicate()[1]
    return process.returncode, errors


def fail(trial: Trial, options: argparse.Namespace) -> Iterator[str]:
    for step in steps(options):
        for fault in (f"{step}:kill", f"{step}"):
            status, errors = finish(trial.scene.start(trial.command, fault))
            if fault.endswith("kill") and status != -signal.SIGKILL:
                return trial.judge(status, errors)
            yield f"VARVE_FAULT={fault}"
            trial.judge(status, errors)


def kill(trial: Trial, options: argparse.Namespace) -> Iterator[str]:
    kills = 0
    while kills < options.kills:
        # More of them late, where the writing is.
        delay = trial.seconds * 1.1 * options.random.random() ** 0.5
        process = trial.scene.start(trial.command)
        time.sleep(delay)
        process.kill()
        status, errors = finish(process)
        if status == -signal.SIGKILL:
            kills += 1
            yield f"a kill after {delay:.3f} s"
        else:
            trial.seconds *= 0.95
        trial.judge(status, errors)


def at_each_stop(trial: Trial, options: argparse.Namespace, disturb: Callable[[], None]) -> Iterator[tuple]:
    for step in steps(options):
        process = trial.scene.start(trial.command, f"{step}:stop")
        if os.waitid(os.P_PID, process.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT).si_code != os.CLD_STOPPED:
            return trial.judge(*finish(process))
        disturb()
        process.send_signal(signal.SIGCONT)
        yield f"step {step}", *finish(process)


def edit(trial: Trial, options: argparse.Namespace) -> Iterator[str]:
    file = trial.scene.folder / trial.command.split()[2]
    text = file.read_text()

    def rewrite(new: str = text.replace(",v1", ",w1")) -> None:
        with file.open("r+") as opened:
            opened.write(new)

    rewrite()
    wholly_edited = trial.outcome_of(trial.command)
    trial.reset()
    for where, status, errors in at_each_stop(trial, options, rewrite):
        yield where
        rewrite(text)
        if status == 0 and trial.scene.state() == wholly_edited:
            trial.reset()
        else:
            trial.judge(status, errors)


def restart(trial: Trial, options: argparse.Namespace) -> Iterator[str]:
    def crash() -> None:
        for action in ("stop", "start"):
            subprocess.run([SERVER, action, os.environ["VARVE_TEST_POSTGRES"]], check=True)

    for where, status, errors in at_each_stop(trial, options, crash):
        yield where
        trial.judge(status, errors)


def race(trial: Trial, options: argparse.Namespace) -> Iterator[str]:
    rivals = []

    def start_rival() -> None:
        """Returns once it waits for the first, or has ended."""
        rivals.append(trial.scene.start(trial.command))
        while (line := rivals[-1].stderr.readline()) and "waiting" not in line:
            print(f"# {line}" * ("error" in line), end="")

    for where, status, errors in at_each_stop(trial, options, start_rival):
        yield where
        rival_status, rival_errors = finish(rivals.pop())
        assert status == rival_status == trial.story.status, f"{status} and {rival_status}: {errors}{rival_errors}"
        trial.judge(status, errors)


def run_trial(name: str, options: argparse.Namespace) -> tuple[bool, str]:
    count, where = 0, "the start"
    kind = TRIALS[name]
    try:
        with tempfile.TemporaryDirectory(prefix="varve-faults-") as folder:
            for count, where in enumerate(globals()[options.kind](kind(name, Path(folder), options.rows), options), 1):
                pass
        assert count > 0, "no fault fired"
    except AssertionError:
        return False, f"{name}, after {where}\n# " + traceback.format_exc().replace("\n", "\n# ")
    return True, f"{name}: {count} faults"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=("fail", "kill", "edit", "restart", "race"))
    parser.add_argument("commands", nargs="*", metavar="COMMAND", help=f"default: {', '.join(TRIALS)}")
    parser.add_argument("--every", type=int, default=1, help="take only one step in so many")
    parser.add_argument("--kills", type=int, default=1, help="for each command")
    parser.add_argument("--rows", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.random = random.Random(options.seed)
    if options.kind == "restart" and ENGINE != "postgres":
        parser.error("run this under `scripts/with-engine postgres`")
    if options.kind == "restart" and not os.getenv("VARVE_TEST_MAY_CRASH"):
        # Other tests may be using the server that was given.
        own = os.environ | {"VARVE_TEST_POSTGRES": "", "VARVE_TEST_MAY_CRASH": "1"}
        return subprocess.call([SERVER.with_name("with-engine"), "postgres", sys.executable, *sys.argv], env=own)
    failures = 0
    for number, name in enumerate(options.commands or (SYNCS if options.kind == "race" else TRIALS), 1):
        is_ok, text = run_trial(name, options)
        failures += not is_ok
        print(f"{'ok' if is_ok else 'not ok'} {number} {options.kind}, {text}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
