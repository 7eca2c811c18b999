#!/usr/bin/env python3
"""Drives `specimen simulate` through a pseudo-terminal: completion, history, editing and Ctrl-C."""

import os
import pty
import select
import sys
import termios
from pathlib import Path

NET = Path(__file__).resolve().parents[2] / "models/load-balancer/balancer.net"
PATIENCE_SECONDS = 60
UP, LEFT, BACKSPACE, CTRL_C, CTRL_D = "\x1b[A", "\x1b[D", "\x7f", "\x03", "\x04"

# What is typed at the prompt, and what must then appear.
DIALOGUE = [
    ("fire a\t(2)\n", "Step 1: arrive(size = 2)"),
    (UP + LEFT + BACKSPACE + "3\n", "Step 2: arrive(size = 3)"),
    ("fire dispatch(Request2, s1)\n", "the precondition dispatch::Fits does not hold"),
    ("nonsense" + CTRL_C, "^C"),
    ("nonsense" + CTRL_C, "^C"),
    ("frobnicate\n", "unknown command 'frobnicate'"),
    ("? wait\t->size() * 111\n", "222"),
    ("? 'größe'.size() * 111\n", "555"),
    ("fire \t" + CTRL_C, "arrive  dispatch  stop"),
]


def read_until(terminal: int, *parts: str) -> None:
    """Reads until these have appeared in this order."""
    seen = b""
    for part in parts:
        while part.encode() not in seen:
            if not select.select([terminal], [], [], PATIENCE_SECONDS)[0]:
                sys.exit(f"expected {part!r}, but saw {seen!r}")
            seen += os.read(terminal, 4096)
        seen = seen.partition(part.encode())[2]


def wait_for_editing(terminal: int) -> None:
    """Keys that come before the program has taken over the terminal would not reach its editor."""
    for _ in range(PATIENCE_SECONDS * 100):
        if termios.tcgetattr(terminal)[6][termios.VINTR] != CTRL_C.encode():
            return
        select.select([], [], [], 0.01)
    sys.exit("the prompt does not take Ctrl-C as a key")


def main() -> None:
    program = os.path.abspath(sys.argv[1])
    child, terminal = pty.fork()
    if child == 0:
        # Without a locale, as in most containers.
        environment = {"TERM": "xterm", "NO_COLOR": "1"}
        os.execve(program, [program, "simulate", str(NET), "--no-config"], environment)
    read_until(terminal, "Tab completes", "> ")
    for keys, expected in DIALOGUE:
        wait_for_editing(terminal)
        os.write(terminal, keys.encode())
        read_until(terminal, expected, *(["^C"] if keys.endswith(CTRL_C) and expected != "^C" else []), "\n> ")
    wait_for_editing(terminal)
    os.write(terminal, CTRL_D.encode())
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code != 0:
        sys.exit(f"the simulator ended with code {code}")
    print(f"The simulator answered {len(DIALOGUE)} lines in a terminal.")


if __name__ == "__main__":
    main()
