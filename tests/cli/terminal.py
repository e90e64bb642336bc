"""Usage: terminal.py COLUMNS COMMAND...

Runs a command with its output and errors on a real terminal, and prints what the terminal got.
"""

import os
import pty
import subprocess
import sys
import termios
import tty


def main() -> int:
    screen, device = pty.openpty()
    tty.setraw(device)
    termios.tcsetwinsize(device, (24, int(sys.argv[1])))
    with subprocess.Popen(sys.argv[2:], stdout=device, stderr=device) as process:
        os.close(device)
        try:
            while received := os.read(screen, 65536):
                sys.stdout.buffer.write(received)
        except OSError:
            pass  # how Linux says that the other side has closed
    return process.returncode


if __name__ == "__main__":
    sys.exit(main())
