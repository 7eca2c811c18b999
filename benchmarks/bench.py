"""Measure Specimen's whole-process time and peak memory at growing sizes, and print Markdown tables.

Every answer is verified: its status, its size, the number of classes and that they are exhaustive. Specimen gets only
its input files and --json. The exit code is 1 if one of its answers is wrong or late; a missed target is only marked.

  scripts/bench                                    the six families, `check`, `xmi`, `reach`, `replay`, the
                                                   business models, and Royal & Loyal if ../shared/corpus has it
  scripts/bench lending hierarchy --sizes 10,100   some problems, at these sizes
  scripts/bench business                           the business models; or one, as `hotel`, or `hotel.classify`
  scripts/bench complete --rewordings              a family, and the same problem said in other ways
  scripts/bench --use ~/use/bin/use --plot t.svg   side by side with USE's Model Validator, and a plot
"""
import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import business
import peer
import plot
import problems
import report
from generate import NAMES
from problems import FAMILIES, ROYAL_AND_LOYAL, ROYAL_FOLDER, Problem, family_of
from timing import SECONDS_FOR_REPEATS, measure

ROOT = Path(__file__).resolve().parent.parent


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 on")
    return int(text)


def executable(text: str) -> str:
    path = shutil.which(os.path.expanduser(text))
    if not path:
        raise argparse.ArgumentTypeError(f"{text!r} is not a program")
    return os.path.abspath(path)


def command(text: str) -> list[str]:
    program, *arguments = shlex.split(text)
    return [executable(program), *arguments]


def options() -> argparse.Namespace:
    known = [*NAMES, *business.PROBLEMS, ROYAL_AND_LOYAL]
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog=textwrap.fill("problems: " + " ".join(known), 100, break_on_hyphens=False))
    add = parser.add_argument
    add("names", nargs="*", metavar="PROBLEM", help="see the list below")
    add("--rewordings", action="store_true", help="also run the rewordings of the chosen families")
    add("--sizes", type=lambda text: [positive(each) for each in text.split(",")], metavar="N,...",
        help="by default each family's own, up to that of its target")
    add("--repeats", type=positive, default=5, metavar="COUNT",
        help=f"take the median of this many runs, or of as many as start within {SECONDS_FOR_REPEATS} s (default 5)")
    add("--limit", type=positive, default=60, metavar="SECONDS",
        help="for one run of either program (default 60); after a timeout, larger sizes are left out")
    add("--program", type=executable, metavar="FILE", help="the Specimen to measure; by default it is built")
    add("--generator", type=Path, default=problems.GENERATOR, metavar="FILE",
        help="another Python script that writes the six families, given FAMILY N FOLDER")
    add("--use", type=command, metavar="COMMAND",
        help="starts USE with the Model Validator, which then runs on the same files: at --sizes, or else at the "
             "largest N that it is known to solve in 60 s")
    add("--plot", type=Path, metavar="FILE.svg", help="write a plot of time against size")
    args = parser.parse_args()

    asked = args.names or [*FAMILIES, business.GROUP, *([ROYAL_AND_LOYAL] if ROYAL_FOLDER.is_dir() else [])]
    chosen = [each for name in asked for each in business.named(name) or [name]]
    for name in chosen:
        if name not in known:
            parser.error(f"there is no problem {name!r}; --help lists them")
        if name == ROYAL_AND_LOYAL:
            if not ROYAL_FOLDER.is_dir():
                parser.error(f"{name} needs {ROYAL_FOLDER}")
        elif name in NAMES and args.sizes and min(args.sizes) < FAMILIES[family_of(name)].smallest:
            parser.error(f"the sizes of {name} start at {FAMILIES[family_of(name)].smallest}")
    if not args.generator.is_file():
        parser.error(f"there is no generator {args.generator}")
    if args.plot and (args.plot.suffix != ".svg" or not args.plot.parent.is_dir()):
        parser.error("--plot needs a name that ends in .svg, in a folder that exists")
    args.names = [name for name in known if name in chosen or (args.rewordings and family_of(name) in chosen)]
    return args


def built_program() -> str:
    subprocess.run([ROOT / "scripts/run", "--help"], check=True, stdout=subprocess.DEVNULL)
    return str(ROOT / "build/specimen")


def row(problem: Problem, with_peer: bool, args: argparse.Namespace) -> report.Row:
    timed = partial(measure, folder=problem.folder, limit=args.limit, repeats=args.repeats)
    ours = timed([args.program, *problem.arguments, "--json"], judge=partial(problems.judge, problem))
    print(*report.label(problem), report.duration(ours), report.outcome(ours), file=sys.stderr)
    if not (with_peer and peer.can_run(problem)):
        return report.Row(problem, ours, None)
    theirs = timed([*args.use, *peer.write_commands(problem)], judge=partial(peer.judge, problem))
    print("  the Model Validator:", report.duration(theirs), report.outcome(theirs), file=sys.stderr)
    return report.Row(problem, ours, theirs)


def rows(name: str, args: argparse.Namespace) -> Iterator[report.Row]:
    if name == ROYAL_AND_LOYAL:
        yield row(problems.royal_and_loyal(), False, args)
        return
    if name in business.PROBLEMS:
        yield row(business.PROBLEMS[name], False, args)
        return
    family = FAMILIES[family_of(name)]
    peer_sizes = (args.sizes or [family.peer_size]) if args.use and family.peer_size else []
    for n in sorted({*(args.sizes or family.sizes), *peer_sizes}):
        with tempfile.TemporaryDirectory() as folder:
            result = row(problems.generated(name, n, Path(folder), args.generator), n in peer_sizes, args)
        yield result
        if result.specimen.timed_out:
            return


def main() -> int:
    args = options()
    args.program = args.program or built_program()
    results = [result for name in args.names for result in rows(name, args)]
    print(report.markdown(results), end="")
    if args.plot:
        draft = args.plot.with_name(f".{args.plot.name}.{os.getpid()}")
        draft.write_text(plot.svg(results), encoding="utf-8")
        draft.replace(args.plot)
    return int(any(result.specimen.fault for result in results))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"scripts/bench: {shlex.join(map(str, error.cmd))} failed")
    except KeyboardInterrupt:
        sys.exit(130)
