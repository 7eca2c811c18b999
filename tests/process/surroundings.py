#!/usr/bin/env python3
"""Runs the program where its surroundings fail it: resource limits, stalled pipes, held locks and stuck helpers."""

import contextlib
import json
import os
import pty
import resource
import signal
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

PROGRAM = os.path.abspath(sys.argv.pop(1))
# Tells a run that hangs from one that ends. It measures nothing.
PATIENCE_SECONDS = 120
MODEL = """model Copy
class Note attributes text : String end
class Card end
constraints
context Note inv short: text.size() < 2
"""


def specimen(*words: str, **options: Any) -> subprocess.CompletedProcess[str]:
    streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run([PROGRAM, *words], text=True, timeout=PATIENCE_SECONDS, check=False, **streams | options)


def lower_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (value if hard == resource.RLIM_INFINITY else min(value, hard), hard))


def contents(folder: str) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in Path(folder).iterdir()}


class Surroundings(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        Path("m.use").write_text(MODEL)
        Path("cases").mkdir()
        Path("cases/one.soil").write_text("!new Note('n')\n!n.text := 'a'\n")

    def stalled(self, ends: tuple[int, int]) -> tuple[int, int]:
        for end in ends:
            self.addCleanup(os.close, end)
        return ends

    def assert_out_of_time(self, answer: subprocess.CompletedProcess[str]) -> None:
        self.assertEqual(answer.returncode, 3, answer.stderr)
        self.assertIn("the time limit was reached", answer.stderr)

    def test_a_full_disk_leaves_the_old_suite(self) -> None:
        self.assertEqual(specimen("find", "m.use", "--count", "3", "--out", "suite").returncode, 0)
        before = contents("suite")
        rerun = specimen("find", "m.use", "--count", "9", "--seed", "1", "--out", "suite",
                         preexec_fn=lambda: lower_limit(resource.RLIMIT_FSIZE, 1000))
        self.assertEqual(rerun.returncode, 2, rerun.stderr)
        self.assertEqual(contents("suite"), before)

    def test_threads_start_whatever_the_default_stack_is(self) -> None:
        def limit() -> None:
            lower_limit(resource.RLIMIT_STACK, 8 << 30)
            lower_limit(resource.RLIMIT_AS, 4 << 30)

        self.assertEqual(specimen("find", "m.use", "--jobs", "2", preexec_fn=limit).returncode, 0)

    def test_a_program_fails_though_sigchld_is_ignored(self) -> None:
        answer = specimen("validate", "m.use", "--source", "Note", "--target", "Card", "--tests", "cases", "--json",
                          "--run", "sh -c 'touch $1; exit 3' {source} {target}",
                          preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.assertEqual([case["output"] for case in json.loads(answer.stdout)["cases"]][0], "failed")

    def test_the_timeout_ends_the_wait_for_input(self) -> None:
        silent, _ = self.stalled(os.pipe())
        os.mkfifo("fifo")
        for words in (["check", "--state", "/dev/stdin"], ["check", "--state", "fifo"], ["simulate"]):
            answer = specimen(*words, "m.use", "--timeout", "0.2", "--json", stdin=silent)
            self.assert_out_of_time(answer)
            self.assertNotIn("did not stop in time", answer.stderr)
            self.assertIn("time limit", json.loads(answer.stdout)["undecided"])
        self.assert_out_of_time(specimen("check", "m.use", "--config", "fifo", "--timeout", "0.2"))

    def test_the_timeout_ends_the_prompt(self) -> None:
        _, terminal = self.stalled(pty.openpty())
        answer = specimen("simulate", "m.use", "--timeout", "0.5", stdin=terminal, stdout=terminal)
        self.assert_out_of_time(answer)
        self.assertNotIn("did not stop in time", answer.stderr)

    def test_the_timeout_ends_output_that_nobody_reads(self) -> None:
        _, unread = self.stalled(os.pipe())
        answer = specimen("eval", "--expr", "Sequence{1..30000}", "--timeout", "1", stdout=unread, stderr=unread)
        self.assertEqual(answer.returncode, 3)

    def test_the_timeout_ends_the_wait_for_a_history(self) -> None:
        other = self.enterContext(contextlib.closing(sqlite3.connect("history", isolation_level=None)))
        other.execute("BEGIN EXCLUSIVE")
        answer = specimen("mutate", "m.use", "--tests", "cases", "--history", "history", "--timeout", "1")
        self.assert_out_of_time(answer)

    def test_a_stuck_graphviz_costs_only_the_pictures(self) -> None:
        Path("dot").write_text("#!/bin/sh\nexec sleep 9999\n")
        Path("dot").chmod(0o755)
        Path("m.use").write_text("model M class A end class B end association R between A[1] B[1] end")
        answer = specimen("find", "m.use", "--out", "suite", "--format", "svg,soil", "--report", "r.html",
                          "--timeout", "3", env=os.environ | {"PATH": f"{os.getcwd()}:{os.environ['PATH']}"})
        self.assertEqual(answer.returncode, 3)
        self.assertEqual(sorted(os.listdir("suite")), ["manifest.json", "model1.soil"])
        self.assertIn('"drawingFailure":"the time limit was reached"', Path("r.html").read_text())

    def test_xml_is_well_formed_whatever_names_and_values_hold(self) -> None:
        name = os.fsdecode(b"cases/\x01\xff\xef\xbf\xbe<&.soil")
        Path(name).write_text("!new Note('n')\n!n.text := '\\u0001\\uffff]]>' -- \uffff\n", "utf-8")
        self.assertEqual(specimen("test", "m.use", "cases", "--junit", "junit.xml").returncode, 1)
        self.assertEqual(len(list(ElementTree.parse("junit.xml").iter("failure"))), 1)
        picture = ElementTree.fromstring(specimen("draw", "m.use", "--state", name).stdout)
        self.assertIn("\\u0001\\uffff]]>", "".join(picture.itertext()))

    def test_junit_shows_a_run_that_never_reached_its_cases(self) -> None:
        os.mkfifo("cases/stalled.soil")
        self.assert_out_of_time(specimen("test", "m.use", "cases", "--junit", "junit.xml", "--timeout", "0.2"))
        self.assertEqual(ElementTree.parse("junit.xml").getroot().get("errors"), "1")


if __name__ == "__main__":
    unittest.main()
