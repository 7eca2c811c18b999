#!/usr/bin/env python3
"""Check what only a whole process shows: the limits under a memory cap, Ctrl-C, and progress and colour on a terminal.

    limits.py build/specimen

A build with the sanitizers cannot run under a memory cap.
"""
import argparse
import json
import os
import pty
import re
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from run import Json

SECONDS_TO_CALL_IT_A_HANG = 120
PEOPLE = "model M class Person attributes age : Integer name : String end\n"
NUMBERS = "model M class A attributes x : Integer y : Integer end constraints\n"


class Process(unittest.TestCase):
    binary = ""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def people(self, invariant: str = "true") -> str:
        return self.file("people.use", f"{PEOPLE}constraints context Person inv: {invariant}")

    def expect(self, code: int, message: str, *arguments: str, megabytes: int = 2000) -> None:
        cap = megabytes * 1000 * 1024
        done = subprocess.run([self.binary, *arguments], cwd=self.folder, capture_output=True, encoding="utf-8",
                              timeout=SECONDS_TO_CALL_IT_A_HANG, stdin=subprocess.DEVNULL,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)))
        self.assertEqual(done.returncode, code, done.stderr[:300])
        self.assertIn(message, done.stdout + done.stderr)

    def interrupted(self, progress: bytes, *arguments: str) -> Json:
        """The answer of a search that gets Ctrl-C as soon as its terminal shows `progress`."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [self.binary, *arguments, "--json", "--timeout", str(SECONDS_TO_CALL_IT_A_HANG)]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=theirs,
                              env=os.environ | {"TERM": "xterm"}) as search:
            os.close(theirs)
            shown = b""
            while progress not in shown:
                shown += os.read(ours, 1000)
            search.send_signal(signal.SIGINT)
            answer: Json = json.loads(search.communicate()[0])
        self.assertEqual((search.returncode, answer["undecided"]), (3, "interrupted"))
        return answer

    def on_terminal(self, environment: dict[str, str], *arguments: str) -> bytes:
        """The first that the program writes to a terminal as its standard error."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        subprocess.run([self.binary, *arguments], cwd=self.folder, stderr=theirs, env=environment)
        return os.read(ours, 4000)

    def test_colour_only_on_a_terminal_that_wants_it(self) -> None:
        faulty = ("check", self.people("agee > 0"))
        coloured = self.on_terminal({"TERM": "xterm"}, *faulty)
        self.assertRegex(coloured, rb"^\x1b\[1mpeople.use:2:\d+: \x1b\[0m\x1b\[1;31merror:")
        self.assertEqual(self.on_terminal({"TERM": "xterm", "NO_COLOR": ""}, *faulty), coloured)
        plain = re.sub(rb"\x1b\[[\d;]*m", b"", coloured)
        self.assertEqual(self.on_terminal({"TERM": "xterm", "NO_COLOR": "1"}, *faulty), plain)
        self.assertEqual(self.on_terminal({"TERM": "dumb"}, *faulty), plain)
        piped = subprocess.run([self.binary, *faulty], cwd=self.folder, capture_output=True, env={"TERM": "xterm"})
        self.assertEqual(piped.stderr, plain.replace(b"\r\n", b"\n"))

    def test_deep_nesting(self) -> None:
        self.expect(2, "nested more than", "check", self.people("(" * 100_000 + "true" + ")" * 100_000))

    def test_script_that_opens_itself(self) -> None:
        self.expect(2, "opens itself", "check", self.people(), "--state", self.file("a.soil", "open a.soil"))

    def test_scripts_that_open_each_other_often(self) -> None:
        self.file("blank.soil", "\n" * 10_000)
        script = self.file("a.soil", "open blank.soil\n" * 10_000)
        self.expect(3, "lines again", "check", self.people(), "--state", script)

    def test_loop_that_makes_objects_without_end(self) -> None:
        script = self.file("a.soil", "!while true do new Person end")
        self.expect(3, "objects and links (at a.soil:1:16)", "check", self.people(), "--state", script)

    def test_state_is_larger_than_a_model_may_be(self) -> None:
        name = "x" * 1000
        script = self.file("a.soil", "".join(f"!create p{n} : Person\n!p{n}.name := '{name}'\n" for n in range(70_000)))
        self.expect(0, "70000 objects", "check", self.people(), "--state", script)
        self.expect(2, "limit of 64 MiB", "check", script)

    def test_state_without_end(self) -> None:
        self.expect(2, "not UTF-8 text", "check", self.people(), "--state", "/dev/zero")

    def test_long_range(self) -> None:
        self.expect(3, "elements", "eval", "--expr", "Set{1..1000000000}")
        self.expect(3, "elements", "find", self.people("Set{1..1000000000}->includes(age)"))

    def test_limit_within_a_tuple(self) -> None:
        self.expect(3, "elements", "find", self.people("Tuple{all = Set{1..1000000000}}.all->includes(age)"))

    def test_many_objects(self) -> None:
        allowed = self.file("allowed.properties", "Person_max = 1000000000")
        self.expect(0, "1 Person", "find", self.people(), "--bounds", allowed)
        required = self.file("required.properties", "Person_min = 1000000000")
        self.expect(3, "new objects", "find", self.people(), "--bounds", required)

    def test_memory_runs_out_in_the_solver(self) -> None:
        model = self.file("m.use", NUMBERS + "context a, b, c : A inv: a.x * b.y + c.x <> c.y * a.y + 17 + b.x")
        bounds = self.file("m.properties", "A_min = 6\nInteger_min = -1000000\nInteger_max = 1000000")
        for megabytes in range(500, 900, 100):
            with self.subTest(megabytes=megabytes):
                self.expect(3, "out of memory", "find", model, "--bounds", bounds, megabytes=megabytes)

    def test_interrupt_keeps_what_was_found(self) -> None:
        # Without bounds, the enumeration would stop by itself.
        bounds = self.file("many.properties", "Person_max = 5\nInteger_min = -10\nInteger_max = 10\nString_max = 10")
        answer = self.interrupted(b" found", "find", self.people(), "--bounds", bounds, "--all", "--out", "out")
        self.assertGreater(len(answer["models"]), 0)
        for found in answer["models"]:
            self.assertIn("!new Person", (self.folder / found["file"]).read_text(encoding="utf-8"))

    def test_progress_and_interrupt_within_one_call_to_the_solver(self) -> None:
        prime = 2**89 - 1
        model = self.file("m.use", NUMBERS + f"context A inv: x > 1 and y > 1 and x * y = {prime}")
        bounds = self.file("m.properties", f"Integer_max = {2**60}")
        self.assertEqual(self.interrupted(b"searching", "find", model, "--bounds", bounds)["status"], "unknown")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path)
    Process.binary = str(parser.parse_args().binary.resolve())
    unittest.main(argv=sys.argv[:1])
