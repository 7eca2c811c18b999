#!/usr/bin/env python3
"""Has `complete` write each valid XMI file of the shared material again, which must give the same model.

Usage: xmi_round_trip.py PROGRAM SHARED
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def run(program: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([program, *arguments, "--no-config"], capture_output=True, text=True, timeout=600)


def samples(program: str, shared: Path) -> dict[Path, Path | None]:
    """Each XMI file, with a metamodel beside it against which it can be read."""
    found: dict[Path, Path | None] = {}
    for sample in sorted([*(shared / "corpus").rglob("*.xmi"), *(shared / "atl").rglob("*.xmi")]):
        beside = sorted(sample.parent.glob("*.ecore"))
        codes = {metamodel: run(program, "check", metamodel, "--state", sample).returncode for metamodel in beside}
        best = min(beside, key=codes.__getitem__)
        if codes[best] != 1:
            found[sample] = best if codes[best] == 0 else None
    return found


def fault_of(program: str, shared: Path, sample: Path, metamodel: Path | None) -> str | None:
    if metamodel is None:
        return "it cannot be read"
    with tempfile.TemporaryDirectory() as out:
        done = run(program, "complete", metamodel, "--state", sample, "--format", "xmi", "--out", out, "--json")
        if done.returncode != 0:
            return f"complete exits with {done.returncode}: {done.stderr}"
        files = json.loads(done.stdout)["models"][0]["files"]
        same = [sys.executable, str(shared / "atl" / "same.py"), str(sample)]
        if all(subprocess.run([*same, file, str(metamodel)]).returncode != 0 for file in files):
            return "it is not the same"
    return None


def main(program: str, shared: Path) -> int:
    valid = samples(program, shared)
    faults = {sample: fault for sample, metamodel in valid.items()
              if (fault := fault_of(program, shared, sample, metamodel))}
    print("".join(f"FAILED {sample}: {fault}\n" for sample, fault in faults.items()), end="")
    print(f"XMI: {len(valid) - len(faults)} of {len(valid)} valid files are written again as the same model")
    return 1 if faults or not valid else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
