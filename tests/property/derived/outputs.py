"""A derived table of a story: what it was last seen to hold, and the checks of that."""

from datetime import datetime

from checks import same, that
from oracle import DAWN, NEVER, Derivation, History, Span, plain, within
from queries import TABLES
from rules import Rules


def as_span(row):
    start, end = (datetime.fromisoformat(row[name]) if row[name] else NEVER for name in ("_valid_from", "_valid_to"))
    return Span(plain(row), start, end, row["_version"], row["_row_id"])


def listed(spans, is_numbered=False):
    return [span.row | {"_from": str(span.start), "_to": str(span.end), "_version": is_numbered and span.number}
            for span in spans]


class Derived:
    def __init__(self, role, story, settings):
        self.role, self.name, self.story, self.terminal = role, role, story, story.terminal
        self.query = story.random.choice(TABLES[role])
        self.rules = Rules(settings=settings)
        self.history = History([], [], NEVER)  # as last seen
        self.exists = False
        self.pruned_to = None
        self.has_lost_past = False  # so that its version numbers are not the oracle's
        self.forget_answers()

    def forget_answers(self):
        self.answers = {}  # its history as known at some loads
        self.derivations = []  # all that it has worked out
        self.dependents = set()  # the keys whose rows ever depended on something that is erased

    @property
    def inputs(self):
        return [self.story.tables[role] for role in self.query.inputs]

    @property
    def has_columns(self):
        return self.exists

    def definition(self):
        text = self.query.text.format_map({table.role: table.name for table in self.inputs})
        return {"derived": text} | ({"key": self.query.key.split()} if self.query.key else {}) | self.rules.settings

    def derivation(self):
        return Derivation(self.query, self.rules, {table.role: table.history for table in self.inputs})

    def key_of(self, row):
        return Derivation(self.query, self.rules, {}).key_of(row)

    @property
    def fixed_to(self):
        own = [Derivation(self.query, self.rules, {}).next_time(self.pruned_to)] if self.pruned_to else []
        return max([DAWN, *own, *(self.rules.on_grain(each.pruned_to) for each in self.inputs if each.pruned_to)])

    def expected(self):
        return self.derivation().history(self.fixed_to)

    def read(self, *flags):
        return [as_span(row) for row in self.terminal.ask("history", self.name, *flags)] if self.exists else []

    def is_right(self, until=NEVER):
        found, expected = (sorted(str(sorted(row.items())) for row in listed(within(spans, self.fixed_to, until)))
                           for spans in (self.history.spans, self.derivation().history(self.fixed_to, False).spans))
        return found == expected

    def check_unchanged(self):
        same(f"{self.name}, which was to stay,", listed(self.read(), True), listed(self.history.spans, True))

    def check(self, keeps_past=True, keeps_ids=True):
        """It has been worked out from its inputs as they are."""
        expected, found, fixed_to = self.expected(), self.read(), self.fixed_to
        self.has_lost_past |= fixed_to != DAWN
        is_numbered = not self.has_lost_past
        same(f"the history of {self.name}", listed(within(found, fixed_to, NEVER), is_numbered),
             listed(expected.spans, is_numbered))
        if keeps_past:
            same(f"the fixed past of {self.name}",
                 *(listed(within(spans, DAWN, fixed_to), True) for spans in (found, self.history.spans)))
        if self.query.key:
            self.check_versions(found, self.history.spans if keeps_ids else [])
        that(len({span.row_id for span in found}) == len(found), f"each version of {self.name} has its own _row_id")
        self.history = History(expected.columns, found, expected.start)
        self.derivations.append(self.derivation())
        if found:
            self.answers[self.story.last_load] = found

    def check_versions(self, found, before):
        ids = {(self.key_of(span.row), span.start): span.row_id for span in before}
        previous = {}
        for span in sorted(found, key=lambda span: span.start):
            key = self.key_of(span.row)
            that(ids.get((key, span.start), span.row_id) == span.row_id, f"{self.name} keeps the _row_id of {span}")
            that(key not in previous or span.number == previous[key] + 1, f"{self.name} counts on to {span}")
            previous[key] = span.number

    def check_show(self, time):
        if self.exists and time >= (self.pruned_to or DAWN):
            shown = self.terminal.ask("show", self.name, "--at", f"{time.isoformat()}Z")
            same(f"{self.name} at {time}", [plain(row) for row in shown], self.history.at(time))

    def is_dependent(self, row):
        return self.key_of(row) in self.dependents

    def check_answer(self, load):
        found, then = ([span for span in spans if not self.is_dependent(span.row)]
                       for spans in (self.read("--known-at", str(load)), self.answers[load]))
        same(f"{self.name} as known at load {load}", listed(found, True), listed(then, True))

    def note_erasure(self, role, is_gone):
        """A key also depends on it through any key of another derived table that does."""
        for derivation in self.derivations:
            self.dependents |= derivation.keys_that_need(role, is_gone)
            for table in (table for table in self.inputs if isinstance(table, Derived)):
                self.dependents |= derivation.keys_that_need(table.role, table.is_dependent)
            if role in derivation.inputs:
                derivation.inputs[role] = derivation.inputs[role].without(is_gone)

    def check_free_of(self, marker, kept_to):
        """Only versions that ended by `kept_to` may hold it, and their keys."""
        versions, keys = (self.terminal.ask("query", f"SELECT * FROM varve_store.{self.name}__{part}")
                          for part in ("versions", "keys"))
        kept = [row for row in versions if row["_valid_to"] and datetime.fromisoformat(row["_valid_to"]) <= kept_to]
        others = [row for row in keys if row["_key_id"] not in {each["_key_id"] for each in kept}]
        left = [row for row in versions + others if marker in str(list(row.values())) and row not in kept]
        that(not left, f"{self.name} has nothing left of {marker}: {left}")
