#!/usr/bin/env python3
"""Draw every model in a folder, and measure the pictures.

    diagrams.py build/specimen DIR

A model fails if Graphviz complains of its DOT or cannot lay it out, if two boxes or labels overlap, if a line runs
behind a box, or if a box lies outside the picture. Files that `check` refuses are only counted.
"""
import argparse
import itertools
import os
import re
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ElementTree
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

SVG = "{http://www.w3.org/2000/svg}"
SECONDS_TO_CALL_IT_A_HANG = 300
Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    name: str

    def holds(self, point: Point, margin: float) -> bool:
        x, y = point
        return self.left + margin < x < self.right - margin and self.top + margin < y < self.bottom - margin

    def overlaps(self, other: "Box") -> bool:
        return (self.left < other.right and other.left < self.right
                and self.top < other.bottom and other.top < self.bottom)


def numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def points_on(path: str, offset: Point) -> Iterator[Point]:
    """Samples of a path of cubic Bézier curves."""
    values = numbers(path)
    for first in range(0, len(values) - 2, 6):
        for t in (step / 24 for step in range(24)):
            weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3)
            x, y = (sum(w * v for w, v in zip(weights, values[first + axis::2])) for axis in (0, 1))
            yield x + offset[0], y + offset[1]


def box_of(label: ElementTree.Element, offset: Point) -> Box:
    """What the letters surely cover, whatever the font."""
    x, y, text = float(label.attrib["x"]) + offset[0], float(label.attrib["y"]) + offset[1], label.text or ""
    return Box(x - 2 * len(text), y - 7, x + 2 * len(text), y + 1, f"the label {text}")


def faults_in(svg: ElementTree.Element) -> Iterator[str]:
    boxes: list[Box] = []
    labels: list[Box] = []
    points: list[Point] = []
    for part in svg.iterfind(f"{SVG}g[@transform]"):
        across, down = numbers(part.attrib["transform"])
        for group in part:
            rect, path = group.find(f"{SVG}rect"), group.find(f"{SVG}path")
            if group.attrib["class"].startswith("node") and rect is not None:
                x, y, width, height = (float(rect.attrib[key]) for key in ("x", "y", "width", "height"))
                name = group.findtext(f"{SVG}text", "")
                boxes.append(Box(x + across, y + down, x + across + width, y + down + height, name))
            elif group.attrib["class"].startswith("edge") and path is not None:
                points += points_on(path.attrib["d"], (across, down))
            elif group.attrib["class"] == "labels":
                labels += (box_of(text, (across, down)) for text in group.iterfind(f"{SVG}text"))
    x, y, width, height = numbers(svg.attrib["viewBox"])
    page = Box(x, y, x + width, y + height, "")
    for box in boxes:
        if not page.holds((box.left, box.top), 0) or not page.holds((box.right, box.bottom), 0):
            yield f"{box.name} is outside the picture"
        if any(box.holds(point, 3) for point in points):
            yield f"a line runs behind {box.name}"
    for one, other in itertools.combinations(boxes + labels, 2):
        if one.overlaps(other):
            yield f"{one.name} overlaps {other.name}"
    if any("Graphviz failed" in (text.text or "") for text in svg.iter(f"{SVG}text")):
        yield "Graphviz failed"


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(list(map(str, arguments)), capture_output=True, encoding="utf-8", errors="replace",
                          timeout=SECONDS_TO_CALL_IT_A_HANG, stdin=subprocess.DEVNULL)


def draw(binary: str, model: Path) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        done = run(binary, "draw", model, "--out", f"{folder}/", "--format", "svg,dot", "--no-config")
        if done.returncode == 2 and run(binary, "check", model, "--no-config").returncode == 2:
            return "no model by itself", ""
        if done.returncode != 0:
            return "failed", f"exit {done.returncode}: {done.stderr[:300]!r}"
        faults = list(faults_in(ElementTree.parse(f"{folder}/{model.stem}.svg").getroot()))
        graphviz = run("dot", "-Tsvg", f"{folder}/{model.stem}.dot")
        if graphviz.returncode != 0 or graphviz.stderr:
            faults.append(f"dot says {graphviz.stderr[:300]!r}")
        return ("failed" if faults else "drawn"), "; ".join(faults)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    models = sorted(path for path in args.folder.rglob("*") if path.suffix in (".use", ".ecore", ".net"))
    tally: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for model, (kind, detail) in zip(models, pool.map(partial(draw, args.binary), models)):
            tally[kind] += 1
            if detail:
                print(f"{model.relative_to(args.folder)}: {detail}", flush=True)
    for kind, count in tally.most_common():
        print(f"{count:4} {kind}")
    return int(tally["failed"] > 0 or not tally["drawn"])


if __name__ == "__main__":
    sys.exit(main())
