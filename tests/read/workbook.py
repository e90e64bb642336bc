"""Writes small xlsx workbooks for tests and benchmarks.

A row is a list of cells, or a string of raw XML. A cell is None, a str (shared), a bool, a number,
a date, a datetime, or what `cell` returns.
"""

import zipfile
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from xml.sax.saxutils import escape, quoteattr

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
SHEET = "xl/worksheets/sheet1.xml"
BUILT_IN_DATE, BUILT_IN_TIMESTAMP, FIRST_CUSTOM_FORMAT = 14, 22, 164


@dataclass
class Cell:
    xml: str
    type: str = "n"
    format: int | str = 0


def cell(value: object, type: str = "n", format: int | str = 0) -> Cell:
    """A stored value, with the id or the code of a number format."""
    return Cell(f"<v>{value}</v>", type, format)


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def relationships(targets: list[tuple[str, str]]) -> str:
    items = "".join(f'<Relationship Id="r{i}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
                    for i, (kind, target) in enumerate(targets))
    return f'<Relationships xmlns="{PACKAGE}/relationships">{items}</Relationships>'


class Writer:
    def __init__(self, from_1904: bool):
        self.epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        self.strings: dict[str, int] = {}
        self.formats: dict[int | str, int] = {0: 0}

    def stored(self, value: object) -> Cell:
        if isinstance(value, Cell):
            return value
        if isinstance(value, str):
            item = value if value.startswith("<r>") else f"<t>{escape(value)}</t>"
            return cell(self.strings.setdefault(item, len(self.strings)), "s")
        if isinstance(value, bool):
            return cell(int(value), "b")
        if isinstance(value, datetime):
            return cell((value - self.epoch) / timedelta(days=1), format=BUILT_IN_TIMESTAMP)
        if isinstance(value, date):
            return cell((value - self.epoch.date()).days, format=BUILT_IN_DATE)
        return cell(value)

    def row(self, number: int, values: list | str) -> str:
        if isinstance(values, str):
            return values
        cells = ((letters(i), self.stored(v)) for i, v in enumerate(values) if v is not None)
        body = "".join(f'<c r="{column}{number}" t="{c.type}" '
                       f's="{self.formats.setdefault(c.format, len(self.formats))}">{c.xml}</c>'
                       for column, c in cells)
        return f'<row r="{number}">{body}</row>'

    def sheet(self, rows) -> str:
        body = "".join(self.row(number, row) for number, row in enumerate(rows, 1))
        return f'<worksheet xmlns="{MAIN}"><sheetData>{body}</sheetData></worksheet>'

    def styles(self) -> str:
        ids = {f: FIRST_CUSTOM_FORMAT + i if isinstance(f, str) else f
               for f, i in self.formats.items()}
        codes = "".join(f'<numFmt numFmtId="{number}" formatCode={quoteattr(code)}/>'
                        for code, number in ids.items() if isinstance(code, str))
        styles = "".join(f'<xf numFmtId="{number}"/>' for number in ids.values())
        return (f'<styleSheet xmlns="{MAIN}"><numFmts>{codes}</numFmts><cellStyleXfs>'
                f'<xf numFmtId="0"/></cellStyleXfs><cellXfs>{styles}</cellXfs></styleSheet>')


def write(path, sheets, hidden=(), from_1904=False, edit=lambda name, xml: xml) -> None:
    """`sheets` is the rows of one sheet, or a dict of them by name. `edit` may change any part."""
    sheets = sheets if isinstance(sheets, dict) else {"Sheet1": sheets}
    writer = Writer(from_1904)
    parts = {f"xl/worksheets/sheet{i}.xml": writer.sheet(rows)
             for i, rows in enumerate(sheets.values(), 1)}
    targets = [("worksheet", name.removeprefix("xl/")) for name in parts]
    tabs = "".join(f'<sheet name={quoteattr(name)} sheetId="{i + 1}" r:id="r{i}" '
                   f'state="{"hidden" if name in hidden else "visible"}"/>'
                   for i, name in enumerate(sheets))
    strings = "".join(f"<si>{item}</si>" for item in writer.strings)
    parts |= {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"/>',
        "_rels/.rels": relationships([("officeDocument", "xl/workbook.xml")]),
        "xl/_rels/workbook.xml.rels": relationships(
            [*targets, ("styles", "styles.xml"), ("sharedStrings", "sharedStrings.xml")]),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><workbookPr '
                           f'date1904="{int(from_1904)}"/><sheets>{tabs}</sheets></workbook>',
        "xl/styles.xml": writer.styles(),
        "xl/sharedStrings.xml": f'<sst xmlns="{MAIN}">{strings}</sst>',
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in parts.items():
            archive.writestr(name, edit(name, xml))
