#!/usr/bin/env python3
"""Loads every Ecore file of a corpus with its constraints, and every XMI file, and prints the tally.

Usage: ecore_corpus.py PROGRAM CORPUS
"""
import json
import subprocess
import sys
from pathlib import Path

# The files that have a real fault, and what Specimen must say of each.
FAULTY = {"let.ecore": "OCL has no '=='", "eShopOCL.ecore": "must each be a feature of the other's type"}


def run(program: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([program, *arguments, "--no-config"], capture_output=True, text=True, timeout=600)


def loading_faults(program: str, metamodel: Path) -> list[str]:
    beside = sorted(path for path in metamodel.parent.glob("*.ocl") if path.name.split(".")[0] == metamodel.stem)
    faults = []
    for constraints in [["--constraints", str(path)] for path in beside] or [[]]:
        answer = run(program, "check", metamodel, *constraints)
        if metamodel.name in FAULTY:
            is_right = answer.returncode == 2 and FAULTY[metamodel.name] in answer.stderr
            print(f"refused: {answer.stderr}", end="")
        else:
            is_right = answer.returncode == 0
        if not is_right:
            faults.append(f"{metamodel} {constraints}: {answer.stderr}")
    return faults


def papers_faults(program: str, corpus: Path) -> list[str]:
    def find(name: str) -> subprocess.CompletedProcess[str]:
        metamodel = next(corpus.rglob(name))
        return run(program, "find", metamodel, "--constraints", f"{metamodel}.ocl", "--json")

    faults = []
    found = json.loads(find("Papers-ResearchersSAT.ecore").stdout)
    # A paper, its three referees and its student author.
    if found["status"] != "satisfiable" or found["models"][0]["objects"] < 5:
        faults.append(f"Papers-ResearchersSAT: {found}")
    refuted = json.loads(find("Papers-Researchers.ecore").stdout)
    places = [cause["location"] or "" for conflict in refuted["conflicts"] for cause in conflict]
    if refuted["status"] != "unsatisfiable" or not any("Papers-Researchers.ecore:" in place for place in places):
        faults.append(f"Papers-Researchers: {refuted}")
    return faults


def main(program: str, corpus: Path) -> int:
    metamodels = sorted(corpus.rglob("*.ecore"))
    faults = [fault for metamodel in metamodels for fault in loading_faults(program, metamodel)]
    samples = sorted(corpus.rglob("*.xmi"))
    for sample in samples:
        answer = run(program, "check", *sorted(sample.parent.glob("*.ecore")), "--state", sample)
        if answer.returncode > 1:
            faults.append(f"{sample}: {answer.stderr}")
    faults += papers_faults(program, corpus)
    if faults or not metamodels:
        print("".join(f"FAILED {fault}\n" for fault in faults or ["no Ecore file"]), end="")
        return 1
    refused = sum(metamodel.name in FAULTY for metamodel in metamodels)
    print(f"Ecore: {len(metamodels) - refused} of {len(metamodels)} files load with their constraints, "
          f"{refused} refused for faults of their own; {len(samples)} XMI files load")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
