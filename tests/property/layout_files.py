"""Writes rows as a text file in a random layout, and says which `read` describes it."""

from random import Random

NULL = "\\N"


class Layout:
    """`read` is the model's. The layout stays as it is, but each file has extras of its own."""

    def __init__(self, random: Random, may_be_fixed: bool) -> None:
        self.random = random
        self.header = random.choice([1, 1, 1, 0, 2])
        self.is_fixed = may_be_fixed and random.random() < 0.25
        self.renames = self.header == 0 or (self.header == 1 and random.random() < 0.3)
        self.escapes, self.trims, self.has_nulls, self.has_trailer = (random.random() < 0.4 for _ in range(4))
        self.footer = random.choice([0, 0, 1, 3])
        self.width = 12

    def read(self, columns: list[str]) -> dict:
        wanted = {
            "header": self.header != 1 and self.header, "names": self.renames and columns,
            "widths": self.is_fixed and [self.width] * len(columns), "escape": self.escapes and "\\",
            "trim": self.trims, "nulls": self.has_nulls and [NULL], "trailer": self.has_trailer and r"^TRL (\d+)",
            "skip_footer": self.footer > 0 and self.footer + self.has_trailer,
        }
        return {name: value for name, value in wanted.items() if value is not False}

    def cell(self, text: str, separator: str, quotes_all: bool = False) -> str:
        if text == "" and self.has_nulls:
            text = NULL
        if self.is_fixed:
            return text.ljust(self.width)
        if quotes_all or text.lstrip().startswith('"') or any(mark in text for mark in (separator, "\n", "\r")):
            inner = text.replace("\\", "\\\\").replace('"', '\\"') if self.escapes else text.replace('"', '""')
            text = f'"{inner}"'
        return f" {text} " if self.trims else text

    def line(self, texts: list[str], separator: str) -> str:
        return ("" if self.is_fixed else separator).join(self.cell(text, separator) for text in texts)

    def heading(self, columns: list[str], separator: str) -> list[str]:
        rows = {0: [], 1: [["id" if self.renames else name for name in columns]],
                2: [[f"Group {n}" for n in range(len(columns))], columns]}[self.header]
        return [self.line(row, separator) for row in rows]

    def surround(self, columns: list[str], records: list[str], count: int, separator: str) -> list[tuple[str, int]]:
        """The file's lines, each with the number of its record or -1. `count` is for the trailer."""
        heading = [(line, -1) for line in self.heading(columns, separator)]
        body = [(record, number) for number, record in enumerate(records)]
        while heading and self.random.random() < 0.3:
            at = self.random.randint(0, len(body))
            body[at:at] = heading
        below = []
        if self.header == 1 and self.random.random() < 0.3:
            rule = ["-" * self.width] * len(columns)
            heading.append((("" if self.is_fixed else separator).join(rule), -1))
            below += ["", f"({count} rows affected)"]
        below += [f'Note {n}: an "open quote' for n in range(self.footer)]
        below += ["", f"TRL {count}"] * self.has_trailer
        return [*heading, *body, *((line, -1) for line in below)]
