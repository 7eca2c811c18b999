"""The business models as benchmark problems: each command without bounds, judged against the model's expected.json."""
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from problems import HERE, Problem, judge_classes, require

FOLDER = HERE / "business"
GROUP = "business"
TARGET_SECONDS = {"find": 2, "complete": 2, "classify": 5, "analyze": 15}
TARGET_MEGABYTES = 1024
INPUTS = {"complete": ["--state", "partial.soil"], "classify": ["--terms", "terms.ct"]}

Json = dict[str, Any]


def expectations(folder: Path) -> Json:
    return dict(json.loads((folder / "expected.json").read_text(encoding="utf-8")))


def judge_complete(_: Path, answer: Json) -> str:
    require(answer["status"] == "satisfiable", answer["status"])
    return f"{answer['models'][0]['objects']:,} objects"


def judge_find(folder: Path, answer: Json) -> str:
    summary = judge_complete(folder, answer)
    empty = expectations(folder)["counts"].keys() - re.findall(r"(?m)^!new (\w+)", answer["models"][0]["script"])
    require(not empty, f"left empty: {', '.join(sorted(empty))}")
    return summary


def judge_classify(folder: Path, answer: Json) -> str:
    found = sorted("-".join(each["values"]) for each in answer["classes"])
    summary = judge_classes(expectations(folder)["classes"], len(found), answer["exhaustive"])
    require(found == sorted(path.stem for path in (folder / "classes").glob("*.soil")), "not the witnesses' classes")
    return summary


def judge_analyze(folder: Path, answer: Json) -> str:
    expected, findings = expectations(folder), answer["findings"]

    def is_known_false(claim: Json) -> bool:
        is_needed = claim["kind"] in ("redundant", "vacuous") and claim["name"] in expected["needed"]
        return is_needed or claim["kind"] in ("contradiction", "dead-class", "dead-association")

    redundant = {each["name"] for each in findings if each["kind"] == "redundant"}
    faults = {"false findings": [each["name"] for each in findings if is_known_false(each)],
              "not found redundant": [name for name in expected["redundant"] if name not in redundant],
              "left open": [each["name"] for each in answer["open"] if is_known_false(each)]}
    for fault, names in faults.items():
        require(not names, f"{fault}: {', '.join(names)}")
    return f"{len(redundant)} redundant, {len(answer['open'])} open"


JUDGES: dict[str, Callable[[Path, Json], str]] = {
    "find": judge_find, "complete": judge_complete, "classify": judge_classify, "analyze": judge_analyze}


def problems_of(folder: Path) -> list[Problem]:
    """A model without terms has no witnesses either, and is only searched."""
    commands = list(JUDGES) if (folder / "terms.ct").exists() else ["find"]
    return [Problem(f"{folder.name}.{command}", None, folder, [command, "model.use", *INPUTS.get(command, [])],
                    TARGET_SECONDS[command], TARGET_MEGABYTES, own_judge=partial(JUDGES[command], folder))
            for command in commands]


PROBLEMS = {problem.name: problem
            for path in sorted(FOLDER.glob("*/expected.json")) for problem in problems_of(path.parent)}


def named(name: str) -> list[str]:
    """The problems that a name stands for: all of them, those of one model, or one."""
    return [each for each, problem in PROBLEMS.items() if name in (GROUP, problem.family, each)]
