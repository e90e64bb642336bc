"""Features that make the files awkward, or bad."""

from rules import BATCH, ROW_TIME, Input
from story import Feature, Story


class AwkwardText(Feature):
    def prepare(self, story: Story) -> None:
        awkward = ["a,b", 'say "hi"', "it's", "two\nlines", "Red", " red", "null", "NA", "blå", "\\"]
        story.values += story.random.sample(awkward, 2)


class ChangingColumns(Feature):
    def plan(self, story: Story, file: Input) -> None:
        if story.chance(0.2):
            file.columns.append(f"extra{len(file.columns)}")
        story.random.shuffle(file.columns)


class DuplicateRows(Feature):
    """More rows for a key and time: identical ones, and rivals where a setting can settle them."""

    share = 0.7

    def revise(self, story: Story, file: Input) -> None:
        settled = story.rules.has("sequence") or story.rules.has("duplicates")
        for _ in range(story.random.choice([0, 0, 1, 2])):
            row = story.random.choice(file.rows)
            twin = dict(row)
            if settled and story.chance(0.8):
                twin = story.invent_row(story.rules.key_of(row), file, file.at)
                twin |= {name: row[name] for name in (BATCH, ROW_TIME) if name in row}
            file.rows.insert(story.random.randint(0, len(file.rows)), twin)


class EmptyFiles(Feature):
    def revise(self, story: Story, file: Input) -> None:
        if story.loads and story.chance(0.12):
            file.rows = []


class BadFiles(Feature):
    """Spoils an input in one way. It comes last, so that no other feature mends the damage."""

    share = 0.4

    def revise(self, story: Story, file: Input) -> None:
        if not file.rows or file.mode == "overwrite" or not story.chance(0.25):
            return
        ways = [self.clash, self.wrong_count]
        if not story.rules.has("bad_rows"):
            ways.append(self.long_row)
        if not story.rules.has("entity_column"):
            ways.append(self.no_key)
        if story.ledger.standing and self.owes_columns(story, file):
            ways.append(self.lost_column)
        if file.mode != "delta" and not story.rules.has("time_column"):
            ways += [self.tight_limit] * 2
        # Among events and batches with row times, a change counts even if a later row takes it back.
        if not story.rules.has("time_column") or (file.mode != "delta" and not story.rules.has("batch_column")):
            ways += [self.tight_effect] * 2
        story.random.choice(ways)(story, file)

    def owes_columns(self, story: Story, file: Input) -> bool:
        """A late file may lack a column, and so may the replacement of the file that brought it."""
        return "replaces" not in file.flags and file.at >= story.ledger.standing[0].deliveries[-1].at

    def clash(self, story: Story, file: Input) -> None:
        file.rows.append(file.rows[0] | {"colour": "clashing"})

    def no_key(self, story: Story, file: Input) -> None:
        file.rows.append(file.rows[0] | dict.fromkeys(story.rules.key) | {"colour": "red"})

    def tight_limit(self, story: Story, file: Input) -> None:
        file.flags["max-deletes"] = story.random.choice(["0", "1"])

    def tight_effect(self, story: Story, file: Input) -> None:
        file.flags[story.random.choice(["max-changes", "max-adds"])] = story.random.choice(["0", "1", "2"])

    def long_row(self, story: Story, file: Input) -> None:
        file.raw_lines.append(",".join("z" * (len(file.columns) + 1)))
        file.flaw = "a row with a field too many"

    def wrong_count(self, story: Story, file: Input) -> None:
        file.flags["expect-rows"] = str(len(file.rows) + 1)
        file.flaw = "fewer rows than expected"

    def lost_column(self, story: Story, file: Input) -> None:
        file.columns.remove("size")
        file.flaw = "a column is missing"


INPUTS = [AwkwardText, ChangingColumns, DuplicateRows, EmptyFiles, BadFiles]
