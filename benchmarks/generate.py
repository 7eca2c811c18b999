#!/usr/bin/env python3
"""Write one benchmark problem in USE's formats to a new or empty folder.

The folder gets model.use and, where the problem has them, bounds.properties, terms.ct, partial.soil (to complete),
state.soil (to check) and specimen.toml (the scope, if there are no bounds). FAMILY.REWORDING is the family's problem
said in another way, with the same answer. The family xmi is a model in Ecore, with N objects in state.xmi.
The rewording persons.ecore has partial.xmi, and the files of models/families-to-persons.
The families reach and replay get balancer.net: for N requests, or with N steps in long.trace.
"""
import argparse
import math
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import states
from rewording import reworded

MODELS = Path(__file__).resolve().parent / "models"
EXAMPLE = MODELS.parent.parent / "models" / "bibliography"
BALANCER = EXAMPLE.parent / "load-balancer" / "balancer.net"
ONE_NAME = MODELS / "one-name.use"

Files = dict[str, str]  # texts by file name
Counts = Mapping[str, int | tuple[int, int]]  # for each class, its exact count or (min, max)

# The rewordings that change only bounds or states. The others are the files in models/FAMILY.
WITHOUT_FILE: dict[str, list[str]] = {
    "classify": ["ranges"],
    "complete": ["backward", "joined-key", "no-bounds", "ranges"],
    "persons": ["bounds", "completed", "ecore"],
    "lending": ["no-bounds", "ranges"],
    "payroll": ["ranges"],
    "hierarchy": ["ranges"],
    "counting": ["exact", "no-bounds"],
    "check": [],
    "xmi": [],
    "reach": [],
    "replay": [],
}


def rewordings(family: str) -> list[str]:
    files = [path.stem for path in (MODELS / family).glob("*.use") if path.stem != "model"]
    return sorted(files + WITHOUT_FILE[family])


def model(family: str, wording: str, *base: Path) -> str:
    change = MODELS / family / f"{wording}.use"
    files = list(base) or [MODELS / family / "model.use"]
    return reworded(*files, change) if change.exists() else reworded(*files)


def strings(prefix: str, count: int) -> str:
    return "Set{" + ",".join(f"'{prefix}{i}'" for i in range(1, count + 1)) + "}"


def lines(texts: Iterable[str]) -> str:
    return "".join(f"{text}\n" for text in texts)


def bounded(text: str, objects: Counts, **rest: object) -> Files:
    """The model with bounds that leave its links unlimited."""
    ranges = {name: count if isinstance(count, tuple) else (count, count) for name, count in objects.items()}
    # The Model Validator miscompares sizes that lie outside the Integer range.
    values: dict[str, object] = {"Integer_min": 0, "Integer_max": max(high for _, high in ranges.values()), **rest}
    ranges |= {name: (0, -1) for name in re.findall(r"^(?:association|composition) (\w+)", text, re.MULTILINE)}
    counts = lines(f"{name}_min = {low}\n{name}_max = {high}" for name, (low, high) in ranges.items())
    return {"model.use": text, "bounds.properties": counts + lines(f"{key} = {v}" for key, v in values.items())}


def scoped(text: str, scope: int) -> Files:
    return {"model.use": text, "specimen.toml": f"scope = {scope}\n"}


def sized(wording: str, **counts: int) -> Counts:
    return {name: (count, 2 * count) if wording == "ranges" else count for name, count in counts.items()}


def classify(n: int, wording: str) -> Files:
    terms = [path.read_text(encoding="utf-8") for path in (EXAMPLE / "catalogue.ct", MODELS / "classify/more-terms.ct")]
    room = 2 * n if wording == "ranges" else n
    return {"terms.ct": "~~~\n".join(terms)} | bounded(
        model("classify", wording, EXAMPLE / "catalogue.use", ONE_NAME),
        sized(wording, Volume=n, Paper=2 * n, Scholar=2 * n),
        Record_title=strings("t", 3 * room), Paper_venue=strings("t", 3 * room), Scholar_name=strings("p", 2 * room),
        Volume_heldIn="Set{1,2,3}", Volume_printedIn="Set{1,2,3}")


def complete(n: int, wording: str) -> Files:
    people, titles = 2 * n, strings("t", 4 * n)
    domains = {"Record_title": titles, "Paper_venue": titles, "Page_heading": titles, "Listing_caption": titles,
               "Volume_heldIn": "Set{1,2}", "Volume_printedIn": "Set{1,2}"}
    if wording in ("joined-key", "two-part-key"):
        text, side = model("complete", wording, EXAMPLE / "revision3.use"), math.isqrt(people) + 1
        names = [{"given": f"'g{i // side + 1}'", "family": f"'f{i % side + 1}'"} for i in range(people)]
        domains |= {"Scholar_given": strings("g", side), "Scholar_family": strings("f", side)}
        if wording == "two-part-key":
            domains |= {"Profile_first": strings("g", side), "Profile_last": strings("f", side)}
    else:
        text = model("complete", wording, EXAMPLE / "revision3.use", ONE_NAME)
        names = [{"name": f"'p{i + 1}'"} for i in range(people)]
        domains |= {"Scholar_name": strings("p", people), "Profile_displayName": strings("p", people)}

    given, wanted = {"Volume": n, "Paper": 3 * n, "Scholar": people}, {"Page": n, "Listing": 3 * n, "Profile": people}
    state = states.catalogue(n, names)
    if wording == "backward":
        given, wanted, state = wanted, given, states.site(n)
    if wording == "trace-objects":
        wanted["Trace"] = people
    partial = {"partial.soil": lines(state)}
    if wording == "no-bounds":
        return partial | {"model.use": text}
    room = {name: (0, 2 * count if wording == "ranges" else count) for name, count in wanted.items()}
    return partial | bounded(text, {**sized(wording, **given), "Publishing": 1, **room}, **domains)


def persons(n: int, wording: str) -> Files:
    if wording == "ecore":
        names = ("families.ecore", "persons.ecore", "families-to-persons.ocl")
        return {**{name: (EXAMPLE.parent / "families-to-persons" / name).read_text("utf-8") for name in names},
                "partial.xmi": lines(states.town(n))}
    text = model("persons", wording, EXAMPLE.parent / "families" / "right.use")
    state = [] if wording.startswith("backward") else list(states.families(n))
    if wording.startswith("backward") or wording == "completed":
        state += states.persons(n)
    partial = {"partial.soil": lines([*state, "!create registration : Registration"])}
    if wording != "bounds":
        return partial | {"model.use": text}
    return partial | bounded(text, {"Family": n, "Member": 4 * n, "Male": (0, 4 * n), "Female": (0, 4 * n),
                                    "Registration": 1})


def lending(n: int, wording: str) -> Files:
    text, room = model("lending", wording), 2 * n if wording == "ranges" else n
    if wording == "no-bounds":
        return scoped(text, 3 * n)
    marks = {"Item_shelfMark": strings("m", 3 * room)}
    if wording == "two-part-key":
        numbers = "Set{" + ",".join(map(str, range(math.isqrt(3 * n) + 1))) + "}"
        marks = {"Item_shelf": numbers, "Item_place": numbers}
    return bounded(text, sized(wording, Reader=n, Work=n, Item=3 * n),
                   Reader_name=strings("r", room), Work_title=strings("w", room), **marks)


def payroll(n: int, wording: str) -> Files:
    return bounded(model("payroll", wording), sized(wording, Team=n, Worker=4 * n), Integer_max=200)


def hierarchy(n: int, wording: str) -> Files:
    return bounded(model("hierarchy", wording), sized(wording, Unit=n))


def counting(n: int, wording: str) -> Files:
    text = model("counting", wording)
    if wording == "no-bounds":
        return scoped(text, 3 * n)
    if wording == "exact":
        return bounded(text, {"Paper": n, "Researcher": 3 * n})
    return bounded(text, {"Paper": (1, n), "Researcher": (1, 3 * n)})


def check(n: int, wording: str) -> Files:
    return {"model.use": model("lending", wording), "state.soil": lines(states.library(n))}


def xmi(n: int, _: str) -> Files:
    museum = {name: (EXAMPLE.parent / "museum" / name).read_text("utf-8") for name in ("museum.ecore", "museum.ocl")}
    return {**museum, "state.xmi": lines(states.museum(n))}


def reach(n: int, _: str) -> Files:
    """The load balancer, with three servers that have room for N requests."""
    net = BALANCER.read_text("utf-8").replace("running->size() < 5", f"running->size() < {n}")
    return {"balancer.net": net.replace("(capacity = 4)", f"(capacity = {max(4, n - 5)})")}


def replay(n: int, _: str) -> Files:
    return {"balancer.net": BALANCER.read_text("utf-8"), "long.trace": lines(states.balancer_trace(n))}


FAMILIES: dict[str, Callable[[int, str], Files]] = {
    family.__name__: family
    for family in (classify, complete, persons, lending, payroll, hierarchy, counting, check, xmi, reach, replay)}
NAMES = [name for family in FAMILIES for name in (family, *(f"{family}.{each}" for each in rewordings(family)))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="problems: " + " ".join(NAMES))
    parser.add_argument("problem", choices=NAMES, metavar="FAMILY[.REWORDING]")
    parser.add_argument("n", type=int, metavar="N")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    if args.n < 1:
        parser.error("N is at least 1")
    if args.folder.exists() and (not args.folder.is_dir() or any(args.folder.iterdir())):
        parser.error(f"{args.folder} is not an empty folder")
    family, _, wording = args.problem.partition(".")
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, text in FAMILIES[family](args.n, wording).items():
        (args.folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
