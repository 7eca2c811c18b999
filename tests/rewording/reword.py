#!/usr/bin/env python3
"""Reword the invariants of the test models, and demand the same answers and a formula of about the same size.

The evaluator first confirms each law of rewording. For each model, `check` then confirms that both wordings find the
same faults in damaged object models. A wording depends only on the seed, its number and the model's name.
"""
import argparse
import json
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from law_checks import false_laws
from rewriter import Rewriter, invariants, without_invariants
from subjects import Subject, all_subjects

DAMAGED_STATES = 4
SLACK = 200  # gates or clauses, by which a small formula may differ in any case
SIZE = re.compile(r"(\d+) gates and (\d+) clauses")
# An object's name without its number stands for its class, so that a value only goes where its type fits.
ASSIGNMENT = re.compile(r"^!(?P<stem>\w+?)\d*\.(?P<attribute>\w+) := (?P<value>.*)", re.MULTILINE)
FAULTS = ["unconfirmed", "answer", "size"]


@dataclass(frozen=True)
class Outcome:
    answer: dict[str, object]
    size: tuple[int, ...]  # gates and clauses; empty if there was no formula


def gist(code: int, answer: dict[str, Any]) -> dict[str, object]:
    """What no wording may change. Examples may differ, and so may the choice among several conflicts."""
    return {
        "exit code": code,
        **{key: answer[key] for key in ("status", "unpopulated") if key in answer},
        **({"classes": sorted(each["values"] for each in answer["classes"]), "exhaustive": answer["exhaustive"]}
           if "classes" in answer else {}),
        "faults": sorted({each["kind"] for each in answer.get("findings", []) if each["fault"]}),
        "traces": [(each["kind"], each["length"]) for each in answer.get("traces", [])],
    }


def damaged(script: str, dice: random.Random) -> str:
    """Leaves out some values and links, and gives other values to the wrong object."""
    commands = [line for line in script.splitlines() if line.startswith("!")]
    values: dict[tuple[str, str], list[str]] = {}
    for stem, attribute, value in ASSIGNMENT.findall(script):
        values.setdefault((stem, attribute), []).append(value)
    share, kept = dice.choice([0.1, 0.25, 0.5]), []
    for command in commands:
        if command.startswith("!new") or dice.random() >= share:
            kept.append(command)
        elif (found := ASSIGNMENT.match(command)) and dice.random() < 0.5:
            kept.append(command[:found.start("value")] + dice.choice(values[found["stem"], found["attribute"]]))
    return "\n".join(kept) + "\n"


class Comparison:
    """The wordings of one subject, side by side in one folder."""

    def __init__(self, subject: Subject, folder: Path, args: argparse.Namespace) -> None:
        self.subject, self.folder, self.args = subject, folder, args
        subject.lay_out(folder)
        self.text = (folder / subject.file).read_text(encoding="utf-8")
        self.suffix = Path(subject.file).suffix

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def run(self, file: str, command: str, *options: str) -> tuple[int, dict[str, Any], str]:
        words = [command, *self.subject.model(self.folder, file), *options, "--no-config", "--json"]
        if command != "check":
            words += ["--jobs", "1", *(["--timeout", self.args.timeout] if self.args.timeout else [])]
        with (self.folder / "commands.txt").open("a", encoding="utf-8") as log:
            print("specimen", shlex.join(words), file=log)
        done = subprocess.run([self.args.program, *words], cwd=self.folder, stdin=subprocess.DEVNULL,
                              capture_output=True, encoding="utf-8")
        return done.returncode, json.loads(done.stdout or "{}"), done.stderr

    def outcome(self, file: str) -> tuple[Outcome, list[str]]:
        """With the scripts that the answer holds."""
        question = self.subject.question.split()
        code, answer, log = self.run(file, *question, *["--stats"] * (question[0] != "simulate"))
        size = SIZE.search(log)
        found = [*answer.get("models", []), *answer.get("classes", []), *answer.get("cases", [])]
        return (Outcome(gist(code, answer), tuple(map(int, size.groups())) if size else ()),
                [script for each in found if (script := each.get("script") or each.get("pair"))])

    def states(self, scripts: list[str]) -> list[str]:
        if self.suffix == ".net":
            return []
        if not scripts:
            free = self.write(f"unconstrained{self.suffix}", without_invariants(self.text, self.subject.dialect))
            scripts = [each["script"] for each in self.run(free, "find", "--scope", "3")[1].get("models", [])]
        if not scripts:  # the multiplicities contradict each other
            scripts = ["".join(f"!new {name}\n" for name in re.findall(r"(?m)^class (\w+)", self.text))]
        dice = random.Random(f"{self.args.seed} {self.subject.name}")
        largest = sorted(scripts, key=len)[-DAMAGED_STATES:]
        return [self.write(f"state{n}.soil", damaged(dice.choice(largest), dice)) for n in range(DAMAGED_STATES)]

    def violations(self, file: str, states: list[str]) -> list[tuple[int, object]]:
        runs = [self.run(file, "check", *options) for options in [["--state", each] for each in states] or [[]]]
        return [(code, [(each["name"], each["objects"]) for each in answer.get("violations", [])])
                for code, answer, _ in runs]

    def verdicts(self) -> Iterator[tuple[str, str]]:
        if not any(invariants(self.text, self.subject.dialect)):
            return
        original, scripts = self.outcome(self.subject.file)
        if original.answer["exit code"] not in (0, 1):
            yield "answer", f"the original wording gives exit code {original.answer['exit code']}"
            return
        states = self.states(scripts)
        violations = self.violations(self.subject.file, states)
        if any(code not in (0, 1) for code, _ in violations):
            yield "unconfirmed", "`check` cannot read a damaged object model"
            return
        for number in range(1, self.args.wordings + 1):
            dice = random.Random(f"{self.args.seed} {self.subject.name} {number}")
            file = self.write(f"wording{number}{self.suffix}", Rewriter(self.text, self.subject.dialect, dice).result())
            if self.violations(file, states) != violations:
                yield "unconfirmed", f"{file}: `check` tells it from the original"
            elif self.args.confirm_only:
                yield "same", ""
            else:
                verdict, why = compared(original, self.outcome(file)[0], self.args.ratio)
                yield verdict, f"{file}: {why}"


def compared(original: Outcome, other: Outcome, ratio: float) -> tuple[str, str]:
    changed = [f"{key} is {other.answer.get(key)}, not {value}"[:150]
               for key, value in original.answer.items() if other.answer.get(key) != value]
    if changed:
        return "answer", "; ".join(changed)
    sizes = [each.size or (0, 0) for each in (original, other)]
    if any(max(pair) > ratio * min(pair) + SLACK for pair in zip(*sizes)):
        return "size", f"gates and clauses are {sizes[1]}, not {sizes[0]}"
    return "same", ""


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("program", type=lambda text: Path(text).resolve())
    add("names", nargs="*", metavar="NAME", help="only the models whose names hold one of these, such as finder/bag")
    add("--seed", type=int, default=0)
    add("--wordings", type=int, default=2, metavar="COUNT", help="for each model (default: 2)")
    add("--ratio", type=float, default=1.25, help="by which gates or clauses may differ either way (default: 1.25)")
    add("--timeout", metavar="SECONDS", help="for each search. There is none by default, so speed decides nothing")
    add("--confirm-only", action="store_true", help="confirm the wordings, and run no search on them")
    add("--keep", type=Path, metavar="FOLDER", help="copy each model that fails, with its wordings, to here")
    args = parser.parse_args()
    args.subjects = [each for each in all_subjects() if any(name in each.name for name in args.names or [""])]
    if not args.program.is_file():
        parser.error(f"there is no program {args.program}")
    if not args.subjects:
        parser.error("no model has such a name")
    return args


def main() -> int:
    args = options()

    def evaluate(expression: str, dialect: str) -> str:
        done = subprocess.run([args.program, "eval", "--no-config", "--json", "--dialect", dialect, "--expr",
                               expression], capture_output=True, encoding="utf-8")
        return str(json.loads(done.stdout or "{}").get("value"))

    counts: Counter[str] = Counter()
    for law in false_laws(evaluate):
        counts["unconfirmed"] += 1
        print(f"unconfirmed: {law}")
    for subject in args.subjects:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "model")
            for verdict, why in Comparison(subject, folder, args).verdicts():
                counts[verdict] += 1
                if verdict in FAULTS:
                    print(f"{verdict}: {subject.name}: {why}", flush=True)
                    if args.keep:
                        shutil.copytree(folder, args.keep / subject.name, dirs_exist_ok=True)
    print(f"{counts['same']} wordings agree, {counts['answer']} differ in the answer, {counts['size']} differ in size, "
          f"{counts['unconfirmed']} are unconfirmed")
    return int(any(counts[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
