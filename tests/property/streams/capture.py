#!/usr/bin/env python3
"""Follow a PostgreSQL server under random writes, kills and crashes, and compare with what its triggers saw.

Prints TAP. The timing of a story differs from run to run.
"""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

from checks import TICK, only, same, that
from runner import main

HERE = Path(__file__).resolve().parent
SERVER = HERE.parents[2] / "scripts" / "postgres-server"
OPTIONS = ["-c", "wal_level=logical", "-c", "track_commit_timestamp=on", "-c", "deadlock_timeout=20ms"]
COLUMNS = {"account": ["id", "balance", "note"], "entry": ["id", "amount"]}
WRITERS, ROUNDS = 3, 8


class Bank:
    def __init__(self, random):
        self.random, self.writers = random, []
        self.folder = Path(tempfile.mkdtemp(prefix="varve-", dir="/tmp"))
        self.url = f"postgresql://admin@/postgres?host={self.folder}&port=5432"
        self.psql = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", self.url, "-c"]

    def __enter__(self):
        self.start()
        self.ask((HERE / "bank.sql").read_text())
        self.ask("SELECT pg_create_logical_replication_slot('witness', 'pgoutput')")
        self.ask(f"CALL witness.churn({self.random.random()}, 20)")
        self.write()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def ask(self, statement):
        return subprocess.check_output([*self.psql, statement], text=True).splitlines()

    def start(self):
        subprocess.run([SERVER, "start", self.folder, *OPTIONS], check=True)

    def write(self):
        self.writers = [subprocess.Popen([*self.psql, f"CALL witness.churn({self.random.random()}, 100000)"],
                                         stderr=subprocess.DEVNULL) for _ in range(WRITERS)]

    def crash(self):
        subprocess.run([SERVER, "stop", self.folder], check=True)
        for writer in self.writers:
            writer.wait()

    def transactions(self):
        return [json.loads(line) for line in self.ask("TABLE witness.story")]


class History:
    """The versions that a series of states makes."""

    def __init__(self):
        self.rows = {table: {} for table in COLUMNS}
        self.open = {table: {} for table in COLUMNS}
        self.versions = {table: [] for table in COLUMNS}

    def change(self, table, old_id, row):
        if old_id is None and row is None:
            self.rows[table].clear()
        self.rows[table].pop(old_id, None)
        if row:
            self.rows[table][row["id"]] = row

    def state(self, at):
        for table, rows in self.rows.items():
            for key, (row, version) in list(self.open[table].items()):
                if rows.get(key) != row:
                    version["_valid_to"] = str(at)
                    del self.open[table][key]
            for key in rows.keys() - self.open[table].keys():
                self.versions[table].append(rows[key] | {"_valid_from": str(at), "_valid_to": None})
                self.open[table][key] = rows[key], self.versions[table][-1]


def expected_versions(transactions, snapshot):
    high, low = snapshot["delivery"].split("/")
    position, at = int(high, 16) << 32 | int(low, 16), datetime.fromisoformat(snapshot["at"])
    history = History()
    for transaction in transactions:
        if transaction["end"] > position:
            history.state(at)
            at = max(datetime.fromisoformat(transaction["at"]), at + TICK)
        for change in transaction["changes"]:
            history.change(*change)
    history.state(at)
    return history.versions


def found_versions(terminal, table):
    rows = only([*COLUMNS[table], "_valid_from", "_valid_to"], terminal.ask("history", table))
    return [row | {end: row[end] and str(datetime.fromisoformat(row[end])) for end in ("_valid_from", "_valid_to")}
            for row in rows]


def check_agreement(found):
    excess = Counter()
    for table, column, sign in (("account", "balance", 1), ("entry", "amount", -1)):
        for row in found[table]:
            excess[row["_valid_from"]] += sign * row[column]
            excess[row["_valid_to"]] -= sign * row[column]
    that(not any(excess.values()), f"the balances add up to the entries at every time, unlike at {+excess or -excess}")


class Watch:
    def __init__(self, terminal, random, bank):
        self.terminal, self.random, self.bank = terminal, random, bank

    def play(self):
        source = {"url": self.bank.url, "tables": ["public.*"], "capture": "log"}
        self.terminal.write("varve.yml", json.dumps({"sources": {"bank": source}}))
        mishaps = [self.kill, self.kill_at_step, self.fail_at_step, self.crash, self.crash_follower]
        self.random.choice(mishaps[:-1])()
        self.terminal.run("sync")
        for mishap in self.random.sample(mishaps, len(mishaps)) + self.random.choices(mishaps, k=ROUNDS - len(mishaps)):
            mishap()
            if self.random.random() < 0.5:
                self.terminal.run("sync")
        self.bank.crash()
        self.bank.start()
        self.terminal.run("sync")
        self.check()

    def end(self, process, *statuses):
        errors = process.communicate()[1]
        that(process.returncode in statuses, f"the status is among {statuses}, not {process.returncode}\n{errors}")

    def restart_source(self, after):
        time.sleep(after)
        self.terminal.script.append(f"# the source crashes after {after:.3f} s")
        self.bank.crash()
        self.bank.start()
        self.bank.write()

    def kill(self):
        follows = self.random.random() < 0.5
        process = self.terminal.start("sync", *["--follow"] * follows)
        time.sleep(self.random.uniform(0.05, 2 if follows else 0.7))
        process.kill()
        self.end(process, 0, -signal.SIGKILL)

    def kill_at_step(self):
        self.end(self.terminal.start("sync", VARVE_FAULT=f"{self.random.randint(1, 150)}:kill"), 0, -signal.SIGKILL)

    def fail_at_step(self):
        self.end(self.terminal.start("sync", VARVE_FAULT=f"{self.random.randint(1, 150)}"), 0, 1)

    def crash(self):
        process = self.terminal.start("sync")
        self.restart_source(self.random.uniform(0, 0.5))
        self.end(process, 0, 1)

    def crash_follower(self):
        process = self.terminal.start("sync", "--follow")
        that(any("following the log" in line for line in process.stderr), "--follow begins")
        self.restart_source(self.random.uniform(0, 1))
        time.sleep(self.random.uniform(1, 2.5))
        that(process.poll() is None, "--follow outlasts a restart of the source")
        process.terminate()
        self.end(process, -signal.SIGTERM, 128 + signal.SIGTERM)

    def check(self):
        transactions = self.bank.transactions()
        snapshot = min(self.terminal.ask("log", "account"), key=lambda row: row["load"])
        found = {table: found_versions(self.terminal, table) for table in COLUMNS}
        for table, versions in expected_versions(transactions, snapshot).items():
            that(len(versions) > 50, f"{table} has had many changes, and not just {len(versions)}")
            same(f"the history of {table}", found[table], versions)
        check_agreement(found)
        self.terminal.run("verify")
        slots = "SELECT slot_name FROM pg_replication_slots WHERE slot_name <> 'witness'"
        that(len(self.bank.ask(slots)) == 1, "varve has one slot")
        self.terminal.run("sync", "--release", "bank")
        that(not self.bank.ask(slots), "a release drops it")


def tell(random):
    def play(terminal):
        with Bank(random) as bank:
            Watch(terminal, random, bank).play()

    return f"{WRITERS} writers and {ROUNDS + 1} mishaps", play


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=1))
