"""Fail if two C++ files define a type of the same qualified name.

The linker takes the members of one for those of the other without a word, and the program then crashes.
"""
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# clang-format puts all of these at the start of a line, and indents nested types.
OPENING = re.compile(r"namespace ?([\w:]*) \{$")
DEFINITION = re.compile(r"(?:struct|class|union|enum class|enum) (\w+)(?: final)?(?: :[^{]*)? \{")


def types_in(path: Path) -> Iterator[str]:
    namespaces: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if opening := OPENING.match(line):
            namespaces.append(opening[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif (definition := DEFINITION.match(line)) and all(namespaces):
            yield "::".join([*namespaces, definition[1]])


def main() -> int:
    places: dict[str, list[str]] = defaultdict(list)
    for folder in ("src", "include", "grammars", "tests"):
        for path in sorted((ROOT / folder).rglob("*.[ch]pp")):
            for name in set(types_in(path)):
                places[name].append(str(path.relative_to(ROOT)))
    doubled = {name: files for name, files in places.items() if len(files) > 1}
    for name, files in sorted(doubled.items()):
        print(f"{name} is defined in {' and '.join(files)}", file=sys.stderr)
    return int(bool(doubled))


if __name__ == "__main__":
    sys.exit(main())
