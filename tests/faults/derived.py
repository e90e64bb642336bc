"""A chain of derived tables: each is worked out whole or not at all, and an erasure reaches all or none."""

from repairs import RepairTrial
from scene import Scene, without_clock

MODEL = """\
tables:
  c: {key: [id], max_deletes: 100%%}
  p: {key: [id], columns: {price: {type: integer}}}
  d: {key: [id], persist: true, derived: "SELECT c.id, c.note, p.price%s FROM c LEFT JOIN p ON p.id = c.plan"}
  e: {key: [price], derived: "SELECT price, COUNT(*) AS n, MIN(note) AS note FROM d GROUP BY price"}
"""
FILES = {
    "varve.yml": MODEL % ", c.plan",
    "changed.yml": MODEL % ", p.price * 12 AS yearly",
    "p1.csv": "id,price\na,1\nb,2\n",
    "c1.csv": "id,plan,note\nQuixote,a,Dulcinea\n2,a,x\n3,b,y\n",
    "c2.csv": "id,plan,note\nQuixote,b,Rocinante\n3,b,y\n",
    "c3.csv": "id,plan,note\nQuixote,a,Sancho\n2,a,z\n3,b,y\n",
}
SETUP = ("load p p1.csv --at 2024-01-01", "load c c1.csv --at 2024-01-01", "load c c3.csv --at 2024-01-03", "sync",
         "load c c2.csv --at 2024-01-02")
# Each has a command, the values that it deletes, and what runs after SETUP.
DERIVATIONS = {
    "derived sync": ("sync", [], ["snapshot create --date 2024-01-02"]),
    "derived erasure": ("erase c Quixote --yes", ["Quixote", "Dulcinea", "Rocinante", "Sancho"],
                        ["sync", "snapshot create --date 2024-01-02"]),
    "derived rebuild": ("rebuild d --yes --model changed.yml", [], []),
}
QUESTIONS = ("log", "history c", "history d", "history e", "objects", "snapshot list 1")


class DerivedScene(Scene):
    def __init__(self, folder, more_setup):
        self.more_setup = more_setup
        super().__init__(folder, rows=0, is_empty=True)

    def build(self):
        super().build()
        for name, text in FILES.items():
            (self.folder / name).write_text(text)
        for command in (*SETUP, *self.more_setup):
            self.succeed(command)

    def start(self, command, fault=""):
        """Each time is a load of its own, so that a fault can come between two."""
        return super().start(command, fault, VARVE_BATCHES="1")

    def state(self):
        self.succeed("verify")
        self.succeed("snapshot verify")
        asked = [*(f"{question} --format csv" for question in QUESTIONS), "SELECT * FROM his.d_current ORDER BY id"]
        return [self.succeed("model"), *(without_clock(self.start(each).communicate()[0]) for each in asked)]


class DerivedTrial(RepairTrial):
    def __init__(self, name, folder, _rows):
        self.name, (self.command, self.deleted, more_setup) = name, DERIVATIONS[name]
        self.scene = DerivedScene(folder, more_setup)
        self.old = self.scene.state()
        self.between = [self.outcome_of("sync d")] if self.command == "sync" else []
        self.run_undisturbed()
