"""Measure `generate` beside `check` of what it wrote, and print a Markdown table.

  python3 benchmarks/generated_data.py build/specimen                        all models, at 1,000 to 100,000 objects
  python3 benchmarks/generated_data.py build/specimen hotel --sizes 1000000  one of them, at this size

A business model gets a multiple of the counts in its expected.json, and a model of benchmarks/data only a total.
The exit code is 1 if a run gives no valid object model.
"""
import argparse
import json
import sys
import tempfile
from pathlib import Path

import business
import report
from problems import HERE
from timing import Measurement, Output, WrongAnswer, run_once

MODELS = {**{path.parent.name: path for path in sorted(business.FOLDER.glob("*/model.use"))},
          **{path.stem: path for path in sorted((HERE / "data").glob("*.use"))}}


def objects_for(model: Path, size: int) -> str:
    if model.parent.parent != business.FOLDER:
        return str(size)
    counts = business.expectations(model.parent)["counts"]
    times = max(1, round(size / sum(counts.values())))
    return ",".join(f"{name}={count * times}" for name, count in counts.items())


def judge_success(output: Output) -> str:
    if output.code != 0:
        raise WrongAnswer(json.loads(output.out or "{}").get("status", f"exit code {output.code}"))
    return "valid"


def measured(program: Path, model: Path, size: int, limit: int) -> list[Measurement]:
    """Of `generate` and, if that succeeds, of `check`."""
    with tempfile.TemporaryDirectory() as folder:
        def run(command: str, *options: str) -> Measurement:
            return run_once([str(program), command, str(model), *options, "--json"], Path(folder), limit, judge_success)

        made = run("generate", "--objects", objects_for(model, size), "--out", "data")
        return [made] if made.fault else [made, run("check", "--state", "data/model1.soil")]


def cell(runs: list[Measurement]) -> str:
    if runs[-1].fault:
        return report.outcome(runs[-1])
    made, checked = runs
    return f"{report.duration(made)}, {report.memory(made)}, {made.seconds / checked.seconds:.1f}×"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("models", nargs="*", metavar="MODEL", help=" ".join(MODELS))
    parser.add_argument("--sizes", type=lambda text: [int(each) for each in text.split(",")], metavar="N,...",
                        default=[1000, 10_000, 100_000])
    parser.add_argument("--limit", type=int, default=300, metavar="SECONDS", help="for one run (default 300)")
    args = parser.parse_args()
    for name in args.models:
        if name not in MODELS:
            parser.error(f"there is no model {name!r}; --help lists them")
    results = {name: [measured(args.program.resolve(), MODELS[name], size, args.limit) for size in args.sizes]
               for name in args.models or MODELS}
    print(report.table(["model", *(f"{size:,}" for size in args.sizes)],
                       ([name, *map(cell, row)] for name, row in results.items())), end="")
    return int(any(runs[-1].fault for row in results.values() for runs in row))


if __name__ == "__main__":
    sys.exit(main())
