#!/usr/bin/env python3
"""Print what leads nowhere in the tree at ROOT, and each page that the manual's contents lack.

Usage: links.py links|mentions|contents ROOT
"""

import re
import sys
from collections import Counter
from pathlib import Path

FENCED = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^)\s]+)\)")
# Not the end of a longer path or of a URL, unless a variable names the folder before it.
MENTION = re.compile(r"(?:(?<![\w/.-])|\$\w+/)(docs/[\w/-]+\.md(?:#[\w-]+)?)")
NOT_SOURCE = re.compile(r"build.*|dist|node_modules|\.(?!ci$).*")


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them: a repeated heading gets -1, -2 and so on."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


def leads_somewhere(target, folder, page=None):
    name, _, anchor = target.partition("#")
    path = folder / name if name else page
    return path.exists() and (not anchor or (path.suffix == ".md" and anchor in anchors(path)))


def relative_links(page):
    return [target for target in LINK.findall(prose(page)) if "://" not in target]


def links(root):
    for page in sorted([*root.glob("*.md"), *root.glob("docs/**/*.md")]):
        for target in relative_links(page):
            if not leads_somewhere(target, page.parent, page):
                yield f"{page.relative_to(root)}: {target}"


def mentions(root):
    for top in sorted(root.iterdir()):
        if NOT_SOURCE.fullmatch(top.name):
            continue
        for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
            if path.is_file() and "__pycache__" not in path.parts:
                for target in MENTION.findall(path.read_text(errors="replace")):
                    if not leads_somewhere(target, root):
                        yield f"{path.relative_to(root)}: {target}"


def contents(root):
    index = root / "docs" / "README.md"
    listed = {(index.parent / target).resolve() for target in relative_links(index)}
    for page in sorted(root.glob("docs/**/*.md")):
        if page != index and page.resolve() not in listed:
            yield str(page.relative_to(root))


if __name__ == "__main__":
    check = {"links": links, "mentions": mentions, "contents": contents}[sys.argv[1]]
    for finding in check(Path(sys.argv[2])):
        print(finding)
