"""The first rows of a result, as text and as HTML."""

import html
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from ._arguments import spell
from .errors import printable

SHOWN_ROWS = 20
SHOWN_CHARACTERS = 60
Rows = Sequence[Sequence[object]]


def _text(value: object) -> str:
    whole = "NULL" if value is None else str(value) if isinstance(value, datetime) else spell(value)
    return printable(whole if len(whole) <= SHOWN_CHARACTERS else whole[:SHOWN_CHARACTERS - 1] + "…")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _count(shown: int, total: int) -> str:
    rows = f"{total:,} row{'' if total == 1 else 's'}"
    return rows if shown == total else f"the first {shown} of {rows}"


def as_text(names: Sequence[str], rows: Rows, total: int) -> str:
    columns = []
    for name, *values in zip(names, *rows, strict=True):
        texts = [_text(name), *map(_text, values)]
        width, pad = max(map(len, texts)), str.rjust if any(map(_is_number, values)) else str.ljust
        texts.insert(1, "-" * width)
        columns.append([pad(text, width) for text in texts])
    return "\n".join([*("  ".join(line).rstrip() for line in zip(*columns, strict=True)), _count(len(rows), total)])


def _cell(value: object) -> str:
    text = "<em>NULL</em>" if value is None else html.escape(_text(value))
    return f'<td style="text-align: {"right" if _is_number(value) else "left"}">{text}</td>'


def as_html(names: Sequence[str], rows: Rows, total: int) -> str:
    """The classes keep a notebook from taking the text between two dollar signs for a formula."""
    head = "".join(f"<th>{html.escape(_text(name))}</th>" for name in names)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    return (f'<table class="tex2jax_ignore mathjax_ignore"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
            f"<p>{_count(len(rows), total)}</p>")
