"""Has the evaluator confirm each law, for all choices among a few values that include the undefined ones."""
from collections.abc import Callable, Iterator
from itertools import product

from laws import LAWS, Law, Names, filled, is_placeholder
from ocl_syntax import Node, parse

# `invalid` cannot be an element, so each variable picks its value by a number.
VALUES = {
    "Boolean": ["true", "false", "null", "1 / 0 > 0"],
    "Integer": ["0", "1", "null", "1 div 0"],
    "Set(Integer)": ["Set{0}->excluding(0)", "Set{1}", "Set{0, 1, 2}", "Set{1, null, -1}", "null"],
}
TYPES = {"a": "Integer", "b": "Integer", "p": "Boolean", "q": "Boolean", "r": "Boolean", "s": "Set(Integer)"}
SAMPLES = {"A": ["a"], "B": ["b"], "N": ["1"], "P": ["p", "a = 1"], "Q": ["q"], "R": ["r"], "S": ["s"],
           "V": ["v"], "W": ["w"], "K": ["v.abs()", "1 div v"]}
SAMPLES_IN_ITERATORS = SAMPLES | {"P": ["v > a", "v <> a"], "Q": ["v < 2", "q"]}


def instances(law: Law) -> Iterator[tuple[Node, Node]]:
    samples = SAMPLES_IN_ITERATORS if any(node.declared for node in law.before.walk()) else SAMPLES
    letters = sorted({node.word for node in law.before.walk() if is_placeholder(node)} | {"V", "W"})
    for choice in product(*(samples[letter] for letter in letters)):
        match = {letter: parse(text) for letter, text in zip(letters, choice)}
        if "total" not in law.marks or match["P"].word in ("=", "<>"):
            yield filled(law.before, match), law.apply(match, Names.of(""))


def agreement(law: Law, before: Node, after: Node, dialect: str) -> str:
    """An expression that is true if the two agree for all values."""
    left, right = f"({before})", f"({after})"
    if "truth" in law.marks:
        claim = f"({left} = true) = ({right} = true)"
    elif dialect == "omg":
        # On a collection, `.oclIsInvalid()` would ask about the elements.
        fails = [f"({each} = null).oclIsInvalid()" for each in (left, right)]
        claim = f"if {fails[0]} then {fails[1]} else {left} = {right} endif"
    else:
        claim = f"{left} = {right}"
    if law.marks & {"key", "extent"}:
        claim = f"s = null or {claim}"
    for name in sorted({node.word for node in before.walk()} & TYPES.keys()):
        *values, value = VALUES[TYPES[name]]
        for number, each in enumerate(values):
            value = f"if {name}_choice = {number} then {each} else {value} endif"
        claim = f"Set{{0..{len(values)}}}->forAll({name}_choice | let {name} : {TYPES[name]} = {value} in {claim})"
    return claim


def false_laws(evaluate: Callable[[str, str], str]) -> Iterator[str]:
    """`evaluate` gives the printed value of an expression in a dialect."""
    for dialect, law in product(("use", "omg"), LAWS):
        if law.is_of(dialect):
            claims = [f"({agreement(law, before, after, dialect)})" for before, after in instances(law)]
            if not claims or evaluate(" and ".join(claims), dialect) != "true":
                yield f"{law} ({dialect})"
