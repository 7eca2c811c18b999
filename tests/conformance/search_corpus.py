#!/usr/bin/env python3
"""Search other people's models as a newcomer would, and print the tally.

    search_corpus.py build/specimen DIR              `find` on each model of DIR/cases.jsonl, and each bounds file
    search_corpus.py build/specimen DIR --verbose    also print each conflict and each class that is left empty

A case fails if its input is refused, if the program crashes or hangs, or if `check` rejects the file that `find` wrote.
How many searches end in time depends on the machine, so that is counted and not judged.
"""
import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from run import Failure, Json, call, lines

STATUS_BY_EXIT_CODE = {0: {"satisfiable"}, 1: {"unsatisfiable"}, 3: {"unknown", "satisfiable"}}
SECONDS_TO_CALL_IT_A_HANG = 120


class Verdict(NamedTuple):
    kind: str
    detail: str = ""


def find(binary: str, model: Path, seconds: float, *options: object) -> Json:
    """The answer of a search, whose object models `check` has accepted."""
    with tempfile.TemporaryDirectory() as out:
        arguments = [binary, "find", model, "--timeout", seconds, *options, "--out", out, "--json", "--no-config"]
        try:
            done = subprocess.run(list(map(str, arguments)), capture_output=True, encoding="utf-8", errors="replace",
                                  timeout=seconds + SECONDS_TO_CALL_IT_A_HANG, stdin=subprocess.DEVNULL)
        except subprocess.TimeoutExpired:
            raise Failure("it does not stop at its time limit") from None
        if done.returncode not in STATUS_BY_EXIT_CODE:
            raise Failure(f"exit {done.returncode}: {done.stderr[:300]!r}")
        answer: Json = json.loads(done.stdout)
        if answer["status"] not in STATUS_BY_EXIT_CODE[done.returncode]:
            raise Failure(f"exit {done.returncode}, but {answer['status']}")
        # A bounds file may switch invariants off or negate them, which `check` knows nothing of.
        if "--bounds" not in options:
            for found in answer["models"]:
                call(binary, "check", model, "--state", found["file"], expect=0)
        return answer


def search(binary: str, model: Path, seconds: float) -> Verdict:
    answer = find(binary, model, seconds)
    if answer["status"] == "unknown":
        return Verdict("undecided", answer["undecided"])
    if answer["status"] == "unsatisfiable":
        if not answer["conflicts"]:
            raise Failure("unsatisfiable, but no conflict is named")
        return Verdict("conflict", ", ".join(cause["name"] for cause in answer["conflicts"][0]))
    if answer["models"][0]["objects"] == 0:
        raise Failure("the object model is empty")
    if not answer["unpopulated"]:
        return Verdict("all classes populated")
    if answer["undecided"]:
        return Verdict("some classes empty, stopped early", ", ".join(answer["unpopulated"]))
    proof = "proved" if answer["unpopulatedIsProved"] else "not proved"
    return Verdict(f"some classes empty, {proof}", ", ".join(answer["unpopulated"]))


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def model_of(bounds: Path, models: list[Path]) -> Path:
    """The corpus does not say, so it is the model that has most of the keys' words, and of those the nearest."""
    keys = " ".join(re.findall(r"^\s*(\w+)\s*=", text_of(bounds), re.MULTILINE))
    words = set(re.findall(r"[^\W_]+", keys))

    def fit(model: Path) -> tuple[int, int]:
        shared = words & set(re.findall(r"[^\W_]+", text_of(model)))
        return len(shared), len(os.path.commonprefix([model, bounds]))

    return max(models, key=fit)


def load(binary: str, bounds: Path, models: list[Path]) -> Verdict:
    model = model_of(bounds, models)
    sections = re.findall(r"^\s*\[(.+)\]\s*$", text_of(bounds), re.MULTILINE)
    for options in [["--section", name.strip()] for name in sections] or [[]]:
        find(binary, model, 0.1, "--bounds", bounds, *options)
    return Verdict("bounds file loaded")


def verdict_of(case: Callable[[], Verdict]) -> Verdict:
    try:
        return case()
    except Failure as failure:
        return Verdict("failed", str(failure))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default="", help="run the cases whose path contains this")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each search")
    parser.add_argument("--verbose", action="store_true")
    args = parser.parse_args()
    models = sorted({args.corpus / case["model"] for case in lines(args.corpus / "cases.jsonl")})
    cases = {model: partial(search, args.binary, model, args.timeout) for model in models}
    cases |= {file: partial(load, args.binary, file, models) for file in sorted(args.corpus.rglob("*.properties"))}
    cases = {path: case for path, case in cases.items() if args.only in str(path)}
    tally: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for path, verdict in zip(cases, pool.map(verdict_of, cases.values())):
            tally[verdict.kind] += 1
            if verdict.kind == "failed" or (args.verbose and verdict.detail):
                print(f"{path.relative_to(args.corpus)}: {verdict.kind}: {verdict.detail}", flush=True)
    for kind, count in tally.most_common():
        print(f"{count:4} {kind}")
    return int(tally["failed"] > 0 or not tally)


if __name__ == "__main__":
    sys.exit(main())
