"""Features that decide what happens to the table, and when."""

from dataclasses import replace

from rules import Input
from story import STEPS, Feature, Story


class Deltas(Feature):
    share = 0.7

    def plan(self, story: Story, file: Input) -> None:
        if story.chance(0.5):
            file.mode = "delta"


class Reloads(Feature):
    share = 0.3

    def plan(self, story: Story, file: Input) -> None:
        if story.chance(0.25):
            file.mode = "reload"


class Overwrites(Feature):
    share = 0.2

    def plan(self, story: Story, file: Input) -> None:
        if story.chance(0.2):
            file.mode = "overwrite"


class LateFiles(Feature):
    share = 0.7

    def plan(self, story: Story, file: Input) -> None:
        if story.loads and story.chance(0.5):
            file.at = story.past_time() - story.random.choice(STEPS) / 2


class Corrections(Feature):
    share = 0.6

    def plan(self, story: Story, file: Input) -> None:
        if story.loads and story.chance(0.3):
            file.at = story.past_time()


class SeveralBatches(Feature):
    """Comes after the features that choose the first batch's time."""

    share = 1

    def plan(self, story: Story, file: Input) -> None:
        if story.rules.has("batch_column"):
            later = [file.at + story.random.choice(STEPS), story.past_time(), file.at + STEPS[0] * 2]
            file.batches = sorted({file.at, *(at for at in later if at > file.at and story.chance(0.6))})


class Repeats(Feature):
    """Sends a file again. If another has come for its time since, that is a correction."""

    def take_turn(self, story: Story) -> bool:
        columns = set(story.ledger.columns) - set(story.rules.key)
        whole = [load.file for load in story.loads if columns <= set(load.file.columns)]
        if not whole or not story.chance(0.15):
            return False
        file = story.random.choice(whole)
        story.load(replace(file, flags={k: v for k, v in file.flags.items() if k != "replaces"}))
        return True


class Undos(Feature):
    share = 0.65

    def take_turn(self, story: Story) -> bool:
        standing = story.ledger.standing
        if not standing or not story.chance(0.1 * min(len(standing), 4)):
            return False
        story.undo(story.random.choice([standing[-1], *standing, story.random.choice(story.loads)]))
        return True


class Replacements(Feature):
    share = 0.4

    def take_turn(self, story: Story) -> bool:
        if not story.ledger.standing or not story.chance(0.2):
            return False
        wrong = story.random.choice(story.ledger.standing)
        file = story.plan()
        file.at, file.batches = wrong.deliveries[-1].at, wrong.file.batches
        file.mode = wrong.file.mode if file.mode == "overwrite" else file.mode
        file.flags["replaces"] = str(wrong.number)
        if "entity" in file.flags:
            file.flags["entity"] = wrong.file.flags["entity"]
        story.load(story.fill(file), replaced=wrong)
        return True


EVENTS = [
    Deltas, Reloads, Overwrites, LateFiles, Corrections, SeveralBatches, Repeats, Undos, Replacements,
]
