"""The measurements as a log-log plot in SVG. It has no background, and mid tones that show on light and on dark."""
import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from report import Row

INK = "#7a828c"
COLOURS = ["#2f81d8", "#d9631e", "#1f9e6b", "#c5579f", "#a88600", "#8b6fe0", "#1b9aaa", "#e0484f", "#6f9a1f", "#9c6b4f"]
LEFT, RIGHT, TOP, BOTTOM, WIDTH, LINE = 70, 560, 20, 380, 800, 22


@dataclass(frozen=True)
class Axis:
    powers: range  # of ten
    start: int
    end: int

    def place(self, value: float) -> float:
        share = (math.log10(value) - self.powers[0]) / (len(self.powers) - 1)
        return round(self.start + share * (self.end - self.start), 1)


def axis(values: list[float], start: int, end: int) -> Axis:
    low = math.floor(math.log10(min(values, default=1)))
    high = max(low + 1, math.ceil(math.log10(max(values, default=1))))
    return Axis(range(low, high + 1), start, end)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def dot(x: float, y: float, colour: str, hollow: bool = False) -> str:
    return f'<circle cx="{x}" cy="{y}" r="4" stroke="{colour}" stroke-width="2" fill="{"none" if hollow else colour}"/>'


def grid(sizes: Axis, times: Axis) -> Iterator[str]:
    for power in sizes.powers:
        x = sizes.place(10 ** power)
        yield f'<path d="M{x} {TOP}V{BOTTOM}" stroke="{INK}" opacity="0.3"/>'
        yield text(x, BOTTOM + 18, f"{10 ** power:,}", "middle")
    for power in times.powers:
        y = times.place(10 ** power)
        yield f'<path d="M{LEFT} {y}H{RIGHT}" stroke="{INK}" opacity="0.3"/>'
        yield text(LEFT - 8, y + 4, f"{10 ** power} s" if power >= 0 else f"{10 ** (power + 3)} ms", "end")
    yield text((LEFT + RIGHT) / 2, BOTTOM + 40, "size N", "middle")


def svg(rows: list[Row]) -> str:
    """A line for each problem through Specimen's right answers, and a ring for each of the Model Validator's."""
    points = [(row.problem.name, row.problem.n, run.seconds, run is row.peer) for row in rows
              for run in (row.specimen, row.peer) if row.problem.n and run and not run.fault]
    sizes = axis([n for _, n, _, _ in points], LEFT, RIGHT)
    times = axis([seconds for _, _, seconds, _ in points], BOTTOM, TOP)
    shapes, legend = list(grid(sizes, times)), TOP + 4
    for index, name in enumerate(dict.fromkeys(name for name, _, _, _ in points)):
        colour = COLOURS[index % len(COLOURS)]
        placed = [(sizes.place(n), times.place(seconds), peer) for each, n, seconds, peer in points if each == name]
        line = " ".join(f"{x},{y}" for x, y, peer in placed if not peer)
        shapes.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        shapes += [dot(x, y, colour, peer) for x, y, peer in placed]
        shapes += [dot(RIGHT + 30, legend, colour), text(RIGHT + 42, legend + 4, name)]
        legend += LINE
    if any(peer for _, _, _, peer in points):
        legend += LINE // 2
        shapes += [dot(RIGHT + 30, legend, INK, hollow=True), text(RIGHT + 42, legend + 4, "the Model Validator")]
    height = max(BOTTOM + 50, legend + LINE)
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" '
        f'font-family="sans-serif" font-size="14" fill="{INK}" role="img">',
        "<title>Whole-process time against problem size, both on logarithmic scales</title>", *shapes, "</svg>\n"])
