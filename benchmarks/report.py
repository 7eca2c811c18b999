"""The measurements as Markdown tables."""
from collections.abc import Iterable
from dataclasses import dataclass

from problems import Problem
from timing import Measurement


@dataclass(frozen=True)
class Row:
    problem: Problem
    specimen: Measurement
    peer: Measurement | None


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    """Empty if there are no rows."""
    body = [[" ".join(cell.replace("|", "\\|").split()) for cell in row] for row in rows]
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *body]) if body else ""


def duration(run: Measurement) -> str:
    if run.timed_out:
        return f"over {run.seconds:g} s"
    return f"{run.seconds * 1000:.0f} ms" if run.seconds < 1 else f"{run.seconds:.1f} s"


def memory(run: Measurement) -> str:
    return "" if run.timed_out else f"{run.megabytes:,.0f} MB"


def outcome(run: Measurement) -> str:
    return f"**{run.fault}**" if run.fault else run.answer


def target(row: Row) -> str:
    seconds, run = row.problem.target_seconds, row.specimen
    if seconds is None:
        return ""
    met = not run.fault and run.seconds <= seconds and run.megabytes <= row.problem.target_megabytes
    return f"{seconds:g} s: {'met' if met else '**missed**'}"


def label(problem: Problem) -> list[str]:
    return [problem.name, "" if problem.n is None else f"{problem.n:,}"]


def times(rows: list[Row]) -> str:
    return table(["problem", "N", "answer", "time", "memory", "target"],
                 ([*label(row.problem), outcome(row.specimen), duration(row.specimen), memory(row.specimen),
                   target(row)] for row in rows))


def growth(rows: list[Row]) -> str:
    solved = {(row.problem.name, row.problem.n): row.specimen
              for row in rows if row.problem.n and not row.specimen.fault}
    return table(["problem", "from N to 10 N", "time grows", "memory grows"],
                 ([name, f"{n:,} to {10 * n:,}", f"{large.seconds / small.seconds:.1f}×",
                   f"{large.megabytes / small.megabytes:.1f}×"]
                  for (name, n), small in solved.items() if (large := solved.get((name, 10 * n)))))


def ratio(specimen: Measurement, peer: Measurement) -> str:
    if specimen.fault or (peer.fault and not peer.timed_out):
        return ""
    return f"{'over ' if peer.timed_out else ''}{peer.seconds / specimen.seconds:,.1f}×"


def side_by_side(rows: list[Row]) -> str:
    return table(["problem", "N", "Model Validator's answer", "its time", "its memory", "Specimen's time", "ratio"],
                 ([*label(row.problem), outcome(row.peer), duration(row.peer), memory(row.peer),
                   duration(row.specimen), ratio(row.specimen, row.peer)] for row in rows if row.peer))


def markdown(rows: list[Row]) -> str:
    return "\n".join(filter(None, (times(rows), growth(rows), side_by_side(rows))))
