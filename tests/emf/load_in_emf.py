#!/usr/bin/env python3
"""Has real EMF load, validate and save again the XMI that Specimen writes.

Usage: load_in_emf.py PROGRAM [CORPUS]
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
MUSEUM = HERE.parent.parent / "models" / "museum"
JARS = [f"/usr/share/java/eclipse-emf-{name}.jar" for name in ("common", "ecore", "ecore-xmi")]
OWN = [[MUSEUM / "museum.ecore"], [HERE / "depot.ecore"], [HERE / "depot.ecore", HERE / "orders.ecore"]]


def found_files(program: str, metamodels: list[Path], folder: Path) -> list[list[str]]:
    """The XMI files of a few object models, which Specimen must also read back as it recorded them."""
    models = [str(path) for path in metamodels]
    search = ["--no-config", "--count", "3", "--scope", "4", "--format", "xmi", "--out", str(folder), "--json"]
    answer = subprocess.run([program, "find", *models, *search], capture_output=True, text=True, timeout=600)
    if answer.returncode != 0:
        return []
    subprocess.run([program, "test", *models, str(folder), "--no-config"], check=True, stdout=subprocess.DEVNULL)
    return [models + found["files"] for found in json.loads(answer.stdout)["models"]]


def verdicts_of_emf(cases: list[list[str]]) -> list[str]:
    java = ["java", "-XX:TieredStopAtLevel=1", "-Duser.timezone=UTC", "-cp", ":".join(JARS), str(HERE / "Check.java")]
    lines = "".join("\t".join(case) + "\n" for case in cases)
    return subprocess.run(java, input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


def main(program: str, corpus: Path | None) -> int:
    others = [[path] for path in sorted(corpus.resolve().rglob("*.ecore"))] if corpus else []
    with tempfile.TemporaryDirectory() as scratch:
        cases: list[list[str]] = []
        without: list[list[Path]] = []
        for number, metamodels in enumerate(OWN + others):
            found = found_files(program, metamodels, Path(scratch, str(number)))
            cases += found
            if not found:
                without.append(metamodels)
        untitled = Path(scratch, "untitled.xmi")
        untitled.write_text((MUSEUM / "draft.xmi").read_text("utf-8").replace(' title="Hare"', ""), "utf-8")
        *verdicts, control = verdicts_of_emf(cases + [[str(MUSEUM / "museum.ecore"), str(untitled)]])
        faults = [f"{case}: {verdict}" for case, verdict in zip(cases, verdicts, strict=True) if verdict != "ok"]
        print(f"EMF: {len(cases) - len(faults)} of {len(cases)} object models of {len(OWN + others) - len(without)} "
              "metamodels load, validate and are saved as the same bytes")
    print("".join(f"  no object model of {each[0].name}\n" for each in without), end="")
    faults += [f"no object model of {each}" for each in without if each in OWN]
    if "required feature 'title'" not in control:
        faults.append(f"EMF did not object to a missing title: {control}")
    print("".join(f"FAILED {fault}\n" for fault in faults), end="")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]) if len(sys.argv) > 2 else None))
