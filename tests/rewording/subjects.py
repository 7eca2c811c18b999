"""The project's test models, each with the question to ask about it."""
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BENCHMARKS = ROOT / "benchmarks"
BENCHMARK_SIZE = 3
# The solver leaves this one open, so it is asked at a size at which a draft gives the answer.
SIZES = {"persons.backward": 40}

# For each file of models/ that has invariants: the command, and its options.
EXAMPLES = {
    "bibliography/catalogue.use": "classify --bounds catalogue.properties --terms catalogue.ct",
    **{f"bibliography/revision{n}.use":
       "complete --bounds publishing.properties --state two-volumes.soil --freeze Record,Scholar" for n in (1, 2, 3)},
    **{f"families/{name}.use": "validate --bounds families.properties --source Family --target Person"
       for name in ("right", "faulty")},
    **{f"tables/{name}.use": "validate --bounds tables.properties --source Entity,Property --target Table,Column"
       for name in ("right", "faulty")},
    "library/library.use": "find",
    "load-balancer/balancer.net": "simulate --verify --steps 3",
    "museum/museum.ocl": "find",
    "families-to-persons/families-to-persons.ocl": "find --bounds towns.properties",
}


@dataclass(frozen=True)
class Subject:
    name: str
    file: str  # the one with the invariants
    question: str
    source: Path | str  # a folder, or a problem of the benchmarks' generator

    @property
    def dialect(self) -> str:
        return "omg" if self.file.endswith(".ocl") else "use"

    def lay_out(self, folder: Path) -> None:
        if isinstance(self.source, Path):
            shutil.copytree(self.source, folder)
        else:
            size = SIZES.get(self.source, BENCHMARK_SIZE)
            subprocess.run([sys.executable, BENCHMARKS / "generate.py", self.source, str(size), folder], check=True)

    def model(self, folder: Path, file: str) -> list[str]:
        """The arguments that name the model, with `file` for its invariants."""
        if self.dialect == "use":
            return [file]
        return [*sorted(path.name for path in folder.glob("*.ecore")), "--constraints", file]


def examples() -> Iterator[Subject]:
    for path in sorted((ROOT / "models").glob("*/*")):
        if path.suffix in (".use", ".net", ".ocl"):
            name = f"{path.parent.name}/{path.name}"
            yield Subject(f"models/{name}", path.name, EXAMPLES.get(name, "find"), path.parent)


def benchmarks() -> Iterator[Subject]:
    completing = "complete --state partial.soil"
    questions = {"classify": "classify --terms terms.ct", "complete": completing, "persons": completing}
    for path in sorted((BENCHMARKS / "models").glob("*/*.use")):
        family = path.parent.name
        problem = family if path.stem == "model" else f"{family}.{path.stem}"
        yield Subject(f"benchmarks/{problem}", "model.use",
                      questions.get(family, "find") + ("" if family == "persons" else " --bounds bounds.properties"),
                      problem)


def finder_cases() -> Iterator[Subject]:
    for folder in sorted((ROOT / "tests/conformance/finder").iterdir()):
        yield Subject(f"finder/{folder.name}", "model.use", "classify --bounds bounds.properties --terms terms.ct",
                      folder)


def all_subjects() -> list[Subject]:
    return [*examples(), *benchmarks(), *finder_cases()]
