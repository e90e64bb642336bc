"""The ingredients that stories combine at random.

To cover a new option, add a Feature here and teach the ledger what the option means.
"""

from dataclasses import replace

from ledger import Delivery
from story import STEPS, Feature, Story


class CompositeKey(Feature):
    """Two-part keys that a careless join or concatenation would confuse."""

    def prepare(self, story: Story) -> None:
        story.key = ["id", "part"]
        story.keys = [("1", "23"), ("12", "3"), ("1", None), (None, "1"), ("x", "y"), ("y", "x")]


class AwkwardText(Feature):
    def prepare(self, story: Story) -> None:
        awkward = ["a,b", 'say "hi"', "it's", "two\nlines", "Red", " red", "null", "NA", "blå", "\\"]
        story.values += story.random.sample(awkward, 3)


class Deltas(Feature):
    def plan(self, story: Story, delivery: Delivery) -> None:
        if story.chance(0.5):
            delivery.mode = "delta"


class LateFiles(Feature):
    def plan(self, story: Story, delivery: Delivery) -> None:
        if story.ledger.deliveries and story.chance(0.55):
            delivery.at = story.random.choice(story.ledger.times()) - story.random.choice(STEPS) / 2


class Corrections(Feature):
    def plan(self, story: Story, delivery: Delivery) -> None:
        if story.ledger.deliveries and story.chance(0.3):
            delivery.at = story.random.choice(story.ledger.times())


class Repeats(Feature):
    """Sends a file again. If another has come for its time since, that is a correction."""

    def take_turn(self, story: Story) -> bool:
        columns = set(story.ledger.columns())
        # A tight limit on removals may no longer be met, so such deliveries are not sent again.
        whole = [
            each for each in story.ledger.deliveries
            if set(each.columns) == columns and each.flags["max-deletes"] == "100%"
        ]
        if not whole or not story.chance(0.2):
            return False
        story.deliver(replace(story.random.choice(whole)))
        return True


class ChangingColumns(Feature):
    def plan(self, story: Story, delivery: Delivery) -> None:
        if story.chance(0.25):
            delivery.columns.append(f"extra{len(delivery.columns)}")
        story.random.shuffle(delivery.columns)


class IdenticalRows(Feature):
    def revise(self, story: Story, delivery: Delivery) -> None:
        if story.chance(0.3):
            delivery.rows.append(story.random.choice(delivery.rows))


class EmptyFiles(Feature):
    def revise(self, story: Story, delivery: Delivery) -> None:
        if story.ledger.deliveries and story.chance(0.12):
            delivery.rows = []


class BadFiles(Feature):
    """Spoils a delivery in one way. It comes last, so that no other feature mends the damage."""

    def revise(self, story: Story, delivery: Delivery) -> None:
        if delivery.rows and story.chance(0.25):
            ways = [self.clash, self.long_row, self.no_key, self.wrong_count]
            if story.ledger.deliveries:
                ways += [self.lost_column, self.too_many_deletes]
            delivery.refusal = story.random.choice(ways)(story, delivery)

    def clash(self, story: Story, delivery: Delivery) -> str:
        delivery.rows.append(delivery.rows[0] | {"colour": "clashing"})
        return "two different rows for one key"

    def long_row(self, story: Story, delivery: Delivery) -> str:
        delivery.raw_lines.append(",".join("z" * (len(delivery.columns) + 1)))
        return "a row with a field too many"

    def no_key(self, story: Story, delivery: Delivery) -> str:
        delivery.rows.append(delivery.rows[0] | dict.fromkeys(story.key) | {"colour": "red"})
        return "a row without a key"

    def wrong_count(self, story: Story, delivery: Delivery) -> str:
        delivery.flags["expect-rows"] = str(len(delivery.rows) + 1)
        return "fewer rows than expected"

    def lost_column(self, story: Story, delivery: Delivery) -> str:
        delivery.columns.remove("size")
        return "a column is missing"

    def too_many_deletes(self, story: Story, delivery: Delivery) -> str:
        """Allows exactly as many removals as there are, or one fewer."""
        delivered = {story.ledger.key_of(row) for row in delivery.rows}
        removals = len(story.ledger.table_at(delivery.at).keys() - delivered)
        if delivery.mode != "full" or not removals:
            return ""
        allowed = removals - story.random.choice([0, 1])
        delivery.flags["max-deletes"] = str(allowed)
        return "more removals than allowed" if allowed < removals else ""


FEATURES = [
    CompositeKey, AwkwardText, Deltas, LateFiles, Corrections, Repeats, ChangingColumns,
    IdenticalRows, EmptyFiles, BadFiles,
]
