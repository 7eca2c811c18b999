"""The benchmark problems: their sizes and targets, Specimen's command line for each, and the right answers."""
import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import Output, WrongAnswer

HERE = Path(__file__).resolve().parent
GENERATOR = HERE / "generate.py"
ROYAL_AND_LOYAL = "royal-and-loyal"
# Other people's files, so they are not part of the project.
ROYAL_FOLDER = HERE.parent.parent / "shared/corpus/SOM-Research+constraint-mutation/examples/royals loyals"


@dataclass(frozen=True)
class Family:
    sizes: tuple[int, ...]
    target_seconds: float  # for the last size
    peer_size: int | None  # the largest that the Model Validator solves in 60 s, or else the smallest
    objects_per_n: int = 0  # the fewest in an answer within the bounds file
    smallest: int = 1  # the answers below hold from this size on


FAMILIES = {
    "classify": Family((5, 20, 200), 30, 5, 5, smallest=3),
    "complete": Family((100, 1000, 10000), 10, 6, 12),
    "persons": Family((200, 2000, 20000), 20, None, 8),
    "lending": Family((20, 200, 2000), 10, 10, 5),
    "payroll": Family((200, 2000, 20000), 20, 1, 5),
    "hierarchy": Family((1000, 10000, 100000), 20, 45, 1, smallest=3),
    "counting": Family((10, 100, 1000), 1, 7),
    "check": Family((2000, 20000), 3, None),
    "xmi": Family((10000, 100000), 5, None),
    "reach": Family((2, 3, 5), 10, None),
    "replay": Family((1000, 10000), 2, None),
}
STATES = ("check", "xmi")  # the families that only check an object model
BEHAVIOUR = ("reach", "replay")  # those on the load balancer


@dataclass(frozen=True)
class Problem:
    name: str
    n: int | None
    folder: Path
    arguments: list[str]
    target_seconds: float | None
    target_megabytes: int = 2048
    satisfiable: bool = True
    classes: int | None = None
    fewest_objects: int = 1
    own_judge: Callable[[dict[str, Any]], str] | None = None  # of the JSON answer, in place of the three fields above

    @property
    def family(self) -> str:
        return family_of(self.name)


def family_of(name: str) -> str:
    return name.partition(".")[0]


def generated(name: str, n: int, folder: Path, generator: Path) -> Problem:
    """`generator` writes the six families. Rewordings and the states to check always come from the project's own."""
    kind = family_of(name)
    family = FAMILIES[kind]
    writer = generator if name == kind and family.peer_size is not None else GENERATOR
    subprocess.run([sys.executable, str(writer), name, str(n), str(folder)], check=True, stdout=sys.stderr)
    arguments = {
        "classify": ["classify", "model.use", "--terms", "terms.ct"],
        "complete": ["complete", "model.use", "--state", "partial.soil"],
        "persons": ["complete", "model.use", "--state", "partial.soil"],
        "check": ["check", "model.use", "--state", "state.soil"],
        "xmi": ["check", "museum.ecore", "--constraints", "museum.ocl", "--state", "state.xmi"],
        "reach": ["simulate", "balancer.net", "--reach", f"running->size() = {n}", "--steps", str(2 * n)],
        "replay": ["test", "balancer.net", "."],
    }.get(kind, ["find", "model.use"])
    if name == "persons.ecore":
        arguments = ["complete", "families.ecore", "persons.ecore", "--constraints", "families-to-persons.ocl",
                     "--state", "partial.xmi", "--freeze", "families"]
    has_bounds = (folder / "bounds.properties").exists()
    # From four volumes on, two share one of the three years, which halves the classes.
    classes = 64 if n == 3 else 32
    return Problem(name, n, folder, arguments + (["--bounds", "bounds.properties"] if has_bounds else []),
                   family.target_seconds if n == family.sizes[-1] else None,
                   satisfiable=kind != "counting",
                   classes=classes if kind == "classify" else None,
                   fewest_objects=family.objects_per_n * n if has_bounds or arguments[0] == "complete" else 1)


def royal_and_loyal() -> Problem:
    """All 16 combinations exist: USE accepts an object model of each, and gives its terms those values."""
    return Problem(ROYAL_AND_LOYAL, None, ROYAL_FOLDER,
                   ["classify", "royals_and_loyals.use", "--bounds", "royals_and_loyals.properties",
                    "--section", "default", "--terms", "instantiations/4CT/CTs.txt"], 10, classes=16)


def require(holds: object, fault: str) -> None:
    if not holds:
        raise WrongAnswer(fault)


def judge_classes(expected: int, count: int, exhaustive: bool) -> str:
    require(count == expected, f"{count} classes, not {expected}")
    require(exhaustive, f"{count} classes, not exhaustive")
    return f"{count} classes, exhaustive"


def judge(problem: Problem, output: Output) -> str:
    """Sums up the answer that Specimen printed with --json, if it is right."""
    codes = (0, 1, 3) if problem.own_judge else (0 if problem.satisfiable else 1,)
    require(output.code in codes, f"exit code {output.code} {output.err[:100]}".strip())
    try:
        answer = json.loads(output.out)
        if problem.own_judge:
            return problem.own_judge(answer)
        if problem.family in STATES:
            require(answer["violations"] == [], "violations in a valid state")
            return "valid"
        if problem.family == "reach":
            # Each request must arrive and be dispatched.
            lengths = [trace["length"] for trace in answer["traces"] if trace["shortest"]]
            require(lengths == [2 * (problem.n or 0)], f"shortest traces of {lengths} steps")
            return f"a shortest trace of {lengths[0]} steps"
        if problem.family == "replay":
            require((answer["passed"], answer["failed"]) == (1, 0), "the trace fails")
            return "passed"
        require(answer["status"] == ("satisfiable" if problem.satisfiable else "unsatisfiable"), answer["status"])
        if not problem.satisfiable:
            require(answer["conflicts"], "unsatisfiable, but no conflict")
            return f"a {'minimal ' if answer['conflictsAreMinimal'] else ''}conflict of {len(answer['conflicts'][0])}"
        found = answer["classes" if problem.classes else "models"]
        objects = min((model["objects"] for model in found), default=0)
        require(objects >= problem.fewest_objects, f"only {objects} objects")
        if problem.classes:
            require(len({tuple(each["values"]) for each in found}) == len(found), "a class is repeated")
            return judge_classes(problem.classes, len(found), answer["exhaustive"])
        return f"{objects:,} objects"
    except (ValueError, KeyError, TypeError) as error:
        raise WrongAnswer(f"not Specimen's JSON: {error!r}") from None
