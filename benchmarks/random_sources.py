"""Compares the mutation score of the sources that classifying terms give with that of equally many random sources.

usage: random_sources.py PROGRAM FOLDER [SUITES]

FOLDER holds the BibTeX-to-DocBook transformation: revision3.use, transformation.properties and source.ct.
"""
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SIDES = ["--source", "BibTeXFile", "--target", "DocBook"]
TITLES = ["MODELS", "ICMT", "Tracts", "Terms", "Mutants"]
NAMES = ["Ada", "Bob", "Cyd"]
YEARS = [2014, 2015]
PROCEEDINGS = 2


def people_for(entries: int, people: int, chance: random.Random) -> list[list[int]]:
    """Some people for each entry, so that everybody has one."""
    while True:
        chosen = [[person for person in range(people) if chance.random() < 0.5] for _ in range(entries)]
        if all(chosen) and len({person for some in chosen for person in some}) == people:
            return chosen


def random_source(chance: random.Random) -> str:
    """A well-formed source within the section `roomy`: its sizes are uniform, and the rest is uniform given those."""
    papers, people = chance.randint(2, 3), chance.randint(1, 3)
    titles = chance.sample(TITLES, PROCEEDINGS + papers)
    venues: list[str] = []
    while len(set(venues)) < PROCEEDINGS:
        venues = chance.choices(titles[:PROCEEDINGS], k=papers)
    lines = ["!create file : BibTeXFile"]
    for person, name in enumerate(chance.sample(NAMES, people)):
        lines += [f"!create p{person} : PersonB", f"!p{person}.name := '{name}'"]
    for entry, some in enumerate(people_for(len(titles), people, chance)):
        if entry < PROCEEDINGS:
            lines += [f"!create e{entry} : Proc", *(f"!e{entry}.year{kind} := {chance.choice(YEARS)}" for kind in "EP")]
        else:
            lines += [f"!create e{entry} : InProc", f"!e{entry}.booktitle := '{venues[entry - PROCEEDINGS]}'"]
        lines += [f"!e{entry}.title := '{titles[entry]}'", f"!insert (file, e{entry}) into FileEntry"]
        association = "ProcEditor" if entry < PROCEEDINGS else "InProcAuthor"
        lines += [f"!insert (e{entry}, p{person}) into {association}" for person in some]
    return "\n".join(lines) + "\n"


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    program, folder = sys.argv[1], Path(sys.argv[2])
    suites = int(sys.argv[3]) if len(sys.argv) == 4 else 10
    common = [str(folder / "revision3.use"), "--bounds", str(folder / "transformation.properties"),
              "--section", "roomy", "--no-config", *SIDES]

    def score(suite: Path) -> float:
        """Of the correspondence, which is the invariants of TM."""
        command = [program, "mutate", *common, "--tests", str(suite), "--min-score", "0", "--json"]
        mutants = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["mutants"]
        fates = [mutant["status"] for mutant in mutants if mutant["constraint"].startswith("TM::")]
        killable = len(fates) - fates.count("equivalent")
        print(f"{suite.name}: {fates.count('killed')} of {killable}")
        return fates.count("killed") / killable

    with tempfile.TemporaryDirectory() as scratch:
        classified = Path(scratch) / "classified"
        subprocess.run([program, "validate", *common, "--terms", str(folder / "source.ct"), "--out", str(classified)],
                       check=True, stdout=subprocess.DEVNULL)
        size = len(list(classified.glob("*-source.soil")))
        by_terms = score(classified)
        scores = []
        for seed in range(suites):
            chance = random.Random(seed)
            suite = Path(scratch) / f"random{seed}"
            suite.mkdir()
            for number in range(size):
                (suite / f"source{number}.soil").write_text(random_source(chance))
            scores.append(score(suite))
    print(f"{size} sources from the terms: {by_terms:.3f}")
    print(f"{size} random sources, {suites} times: least {min(scores):.3f}, median {statistics.median(scores):.3f}, "
          f"most {max(scores):.3f}")


if __name__ == "__main__":
    main()
