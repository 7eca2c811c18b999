"""Rewords a USE model. A rewording is a file of classes, associations and invariants: each replaces the model's
declaration of the same name, or is added if there is none.
"""
import re
from pathlib import Path

START = re.compile(r"^(?=(?:model|enum|abstract|class|association|composition|constraints|context)\b)", re.MULTILINE)
NAME = re.compile(r"(?:context\b.*?\binv|abstract class|\w+)\s+(\w+)")
COMMENT = re.compile(r"^--.*\n", re.MULTILINE)


def declarations(path: Path) -> dict[str, str]:
    """The file's declarations by name. Each starts at the left margin, and each invariant has its own `context`."""
    parts = START.split(COMMENT.sub("", path.read_text(encoding="utf-8")))
    return {name[1]: part.strip() for part in parts if (name := NAME.match(part))}


def reworded(model: Path, *rewordings: Path) -> str:
    merged = declarations(model)
    for rewording in rewordings:
        merged |= declarations(rewording)
    invariants = [text for text in merged.values() if text.startswith("context")]
    diagram = [text for text in merged.values() if text not in invariants]
    return "\n\n".join([*diagram, "constraints", *invariants]) + "\n"
