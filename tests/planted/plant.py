#!/usr/bin/env python3
"""Ask Specimen questions whose answers are planted, for every command that can say "no".

Most problems are built round a witness, which the evaluator confirms; an answer that denies it is wrong. In the others
"no" is true, and the answer must say so. The run fails on a wrong answer, on a refused witness, on a true "no" that is
left open, and if too many of the other problems are undecided. A problem depends only on the seed and its name.
"""
import argparse
import random
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import model_questions as models
import target_questions as targets
import trace_questions as traces
from trial import NotAsked, Trial, Unconfirmed, Undecided, Wrong

Question = Callable[[Trial], None]

# Each question, with the number of its problems in one round.
QUESTIONS: dict[str, dict[Question, int]] = {
    "find": {models.yes_find: 27, models.no_find: 14, models.no_find_in_scope: 3},
    "complete": {models.yes_complete: 27, models.no_complete: 7},
    "classify": {models.yes_classify: 14, models.no_classify: 7},
    "analyze": {models.yes_analyze: 14, models.no_analyze: 7},
    "validate": {targets.yes_target: 5, targets.yes_second_target: 4,
                 targets.no_target: 3, targets.no_second_target: 2},
    "mutate": {models.yes_mutate: 7, models.no_mutate: 7},
    "simulate": {traces.yes_reach: 5, traces.yes_violation: 5, traces.no_reach: 5, traces.no_violation: 5},
}
FAULTS = ["wrong", "indefinite", "unconfirmed"]
VERDICTS = ["right", "undecided", *FAULTS]


@dataclass(frozen=True)
class Problem:
    command: str
    question: Question
    number: int

    @property
    def name(self) -> str:
        return f"{self.question.__name__}-{self.number}"


def some_of(known: list[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for name in text.split(","):
            if name not in known:
                raise argparse.ArgumentTypeError(f"{name!r} is none of {', '.join(known)}")
        return text.split(",")

    return parse


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("program", type=Path)
    add("--seed", type=int, default=0)
    add("--rounds", type=int, default=1, help="multiplies the number of problems")
    add("--commands", type=some_of([*QUESTIONS]), default=[*QUESTIONS], metavar="COMMAND,...")
    add("--only", type=lambda text: text.split(","), metavar="NAME,...",
        help="only these questions or problems, such as no_find or yes_reach-3")
    add("--without", type=some_of([each.__name__ for each in models.MOTIFS]), default=[], metavar="MOTIF,...",
        help="leave these motifs out of the class models, which changes the problems")
    add("--max-undecided", type=float, default=2, metavar="PERCENT", help="default: 2")
    add("--timeout", metavar="SECONDS", help="for each search. There is none by default, so speed decides nothing")
    add("--witnesses-only", action="store_true", help="confirm the witnesses, and run no search")
    add("--keep", type=Path, metavar="FOLDER", help="copy each problem that is not right, with its commands, to here")
    args = parser.parse_args()
    if not args.program.is_file():
        parser.error(f"there is no program {args.program}")
    if not any(problems(args)):
        parser.error("no problem is chosen")
    return args


def problems(args: argparse.Namespace) -> Iterator[Problem]:
    for command in args.commands:
        for question, count in QUESTIONS[command].items():
            for problem in (Problem(command, question, number) for number in range(count * args.rounds)):
                if not args.only or {question.__name__, problem.name} & set(args.only):
                    yield problem


def verdict_of(question: Question, trial: Trial) -> tuple[str, str]:
    try:
        question(trial)
    except NotAsked:
        pass
    except Wrong as why:
        return "wrong", str(why)
    except Undecided as why:
        return "indefinite" if question.__name__.startswith("no_") else "undecided", str(why)
    except Unconfirmed as why:
        return "unconfirmed", str(why)
    return "right", ""


def attempt(problem: Problem, args: argparse.Namespace) -> str:
    first_turn = random.Random(f"{args.seed} {problem.question.__name__}").randrange(1000)
    search_options = ["--jobs", "1", *(["--timeout", args.timeout] if args.timeout else [])]
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(args.program.resolve(), Path(folder), random.Random(f"{args.seed} {problem.name}"),
                      first_turn + problem.number, frozenset(args.without),
                      None if args.witnesses_only else search_options)
        verdict, why = verdict_of(problem.question, trial)
        if verdict != "right":
            print(f"{verdict}: {problem.name} ({', '.join(trial.motifs)}): {why}", flush=True)
            if args.keep:
                shutil.copytree(folder, args.keep / f"{args.seed}-{problem.name}", dirs_exist_ok=True)
    return verdict


def print_row(title: str, cells: Iterable[object]) -> None:
    print(f"{title:8}" + "".join(f"{cell:>12}" for cell in cells))


def main() -> int:
    args = options()
    counts = Counter((problem.command, attempt(problem, args)) for problem in problems(args))
    totals = {verdict: sum(counts[command, verdict] for command in QUESTIONS) for verdict in VERDICTS}
    print_row("", VERDICTS)
    for command in args.commands:
        print_row(command, (counts[command, verdict] for verdict in VERDICTS))
    print_row("all", totals.values())
    too_many = totals["undecided"] * 100 > args.max_undecided * counts.total()
    if too_many:
        print(f"More than {args.max_undecided:g}% of the problems are undecided.")
    return int(too_many or any(totals[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
