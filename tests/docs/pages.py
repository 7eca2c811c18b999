#!/usr/bin/env python3
"""Run the commands that the manual shows, and follow its links.

    pages.py build/specimen [PAGE...]

Each page gets one shell, in a fresh copy of models/ and testcases/. In a `console` block, a line that starts with "$ "
is a command, and the lines below it must be in its output, in that order, with "…" standing for a gap.
"""
import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SECONDS_TO_CALL_IT_A_HANG = 900
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*<<'EOF'.*\n(?:.*\n)*?EOF\n|(?:.*\\\n)*.*\n)", re.MULTILINE)


@dataclass
class Step:
    command: str
    passages: list[str] = field(default_factory=list)


def steps_of(text: str) -> Iterator[Step]:
    for language, block in BLOCK.findall(text):
        if language == "console":
            parts = COMMAND.split(block)[1:]
            for command, output in zip(parts[::2], parts[1::2]):
                yield Step(command, [passage for passage in re.split(r"(?m)^…\n", output) if passage])


def unrun_commands(text: str) -> Iterator[str]:
    for language, block in BLOCK.findall(text):
        for line in block.splitlines():
            if language != "console" and re.match(r"(\$ )?specimen ", line) and not re.search("MODEL|FILE", line):
                yield f"is neither in a console block nor a synopsis: {line}"


def fault_in(step: Step, code: int, output: str) -> str | None:
    # A command may refuse or give up only if the page shows that it does.
    if code > (3 if step.passages else 1) or (code != 0 and "specimen" not in step.command):
        return f"exits with {code}: {step.command}{output}"
    place = 0
    for passage in step.passages:
        place = output.find(passage, place)
        if place < 0:
            return f"{step.command}does not print\n{passage}but\n{output}"
        place += len(passage)
    return None


def failing_commands(text: str, binary: Path) -> Iterator[str]:
    steps = list(steps_of(text))
    if not steps:
        return
    with tempfile.TemporaryDirectory() as folder:
        copy, outputs, programs = (Path(folder, name) for name in ("project", "outputs", "bin"))
        for name in ("models", "testcases"):
            shutil.copytree(ROOT / name, copy / name)
        outputs.mkdir()
        programs.mkdir()
        (programs / "specimen").symlink_to(binary)
        script = "".join(f"{{ {step.command}}} >{shlex.quote(str(outputs / str(index)))} 2>&1; echo $?\n"
                         for index, step in enumerate(steps))
        done = subprocess.run(["bash", "-o", "pipefail", "-c", script], cwd=copy, stdin=subprocess.DEVNULL,
                              env={**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"},
                              stdout=subprocess.PIPE, check=True, timeout=SECONDS_TO_CALL_IT_A_HANG)
        for index, (step, code) in enumerate(zip(steps, done.stdout.split(), strict=True)):
            if fault := fault_in(step, int(code), (outputs / str(index)).read_text(encoding="utf-8")):
                yield fault


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path, text: str) -> Iterator[str]:
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", text))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"links to nothing: {path}#{anchor}"


def faults_of(page: Path, binary: Path) -> list[str]:
    text = page.read_text(encoding="utf-8")
    faults = [*unrun_commands(text), *broken_links(page, text), *failing_commands(text, binary)]
    return [f"{os.path.relpath(page)}: {fault}" for fault in faults]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("pages", type=Path, nargs="*")
    arguments = parser.parse_args()
    pages = arguments.pages or [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("models/*/README.md")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = list(pool.map(lambda page: faults_of(page, arguments.binary.resolve()), pages))
    faults = [fault for of_page in found for fault in of_page]
    commands = sum(1 for page in pages for _ in steps_of(page.read_text(encoding="utf-8")))
    print(*faults, f"{len(pages)} pages, {commands} commands, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
