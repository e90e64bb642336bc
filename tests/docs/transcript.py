#!/usr/bin/env python3
"""Run the commands of PAGE's console blocks in one shell, and print the page with what they said.

Usage: transcript.py PAGE

A command follows `$ `, and may have a here-document that ends in END. One that fails gets the
comment `# exit status N`. So the output equals the page for as long as the page is true.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*<<'END'\n(?s:.*?)^END$|.*?)(?: +# exit status \d+)?$", re.MULTILINE)


def main():
    page = Path(sys.argv[1]).read_text()
    commands = [command for block in BLOCK.findall(page) for command in COMMAND.findall(block)]
    script = "".join(f"{command}\nprintf '\\0%d\\0' $?\n" for command in commands)
    said = subprocess.run(["bash", "-c", script], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="utf-8", check=True).stdout
    parts = iter(said.split("\0"))

    def replay(block):
        lines = "```console\n"
        for command in COMMAND.findall(block[1]):
            output, status = next(parts), int(next(parts))
            comment = f"    # exit status {status}" if status else ""
            lines += f"$ {command}{comment}\n{output}"
        return lines + "```"

    print(BLOCK.sub(replay, page), end="")


if __name__ == "__main__":
    main()
