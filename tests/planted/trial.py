"""One planted problem in its folder: running Specimen there, and the ways in which its answer can fall short."""
import json
import random
import shlex
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Wrong(Exception):
    """The answer contradicts what was planted."""


class Undecided(Exception):
    """The answer leaves the planted question open."""


class Unconfirmed(Exception):
    """The evaluator refuses a witness, so the problem proves nothing about the search."""


class NotAsked(Exception):
    """The witnesses are confirmed, and no search was wanted."""


def wrong_if(condition: object, why: str) -> None:
    if condition:
        raise Wrong(why)


def undecided_if(condition: object, why: str) -> None:
    if condition:
        raise Undecided(why)


@dataclass
class Trial:
    program: Path
    folder: Path
    dice: random.Random
    turn: int  # picks the main motif, so that consecutive problems go through all of them
    left_out: frozenset[str]
    search_options: list[str] | None  # None to confirm the witnesses only
    motifs: list[str] = field(default_factory=list)

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def run(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        words = [*arguments, "--no-config", "--json"]
        with (self.folder / "commands.txt").open("a", encoding="utf-8") as log:
            print("specimen", shlex.join(words), file=log)
        return subprocess.run([str(self.program), *words], cwd=self.folder, stdin=subprocess.DEVNULL,
                              capture_output=True, encoding="utf-8")

    def consult(self, *arguments: str) -> Json:
        done = self.run(*arguments)
        if done.returncode not in (0, 1):
            raise Unconfirmed(f"{arguments[0]} exits with {done.returncode}: {done.stderr.strip()[:200]}")
        return dict(json.loads(done.stdout))

    def violations(self, name: str, script: str) -> list[str]:
        self.write(name, script)
        return sorted({each["name"] for each in self.consult("check", "model.use", "--state", name)["violations"]})

    def confirm(self, name: str, script: str, *violated: str) -> None:
        """Writes a witness, which must violate just the invariants named."""
        found = self.violations(name, script)
        if found != sorted(violated):
            raise Unconfirmed(f"{name} violates {found}, not {sorted(violated)}")

    def confirm_true(self, state: str, *expressions: str) -> None:
        conjunction = " and ".join(f"({each})" for each in expressions)
        if self.consult("eval", "model.use", "--state", state, "--expr", conjunction)["value"] != "true":
            raise Unconfirmed(f"in {state}, this is not true: {conjunction}")

    def ask(self, command: str, *arguments: str) -> Json:
        if self.search_options is None:
            raise NotAsked
        done = self.run(command, "model.use", *arguments, *self.search_options)
        self.write("answer.json", done.stdout or done.stderr)
        wrong_if(done.returncode not in (0, 1, 3), f"exit code {done.returncode}: {done.stderr.strip()[:200]}")
        return dict(json.loads(done.stdout))
