"""Pairs of OCL expressions that mean the same, for undefined values too, and how to apply one to a tree.

In a law, a capital letter stands for any expression. As an iterator's variable, V stands for one variable or for an
implicit one, and `V, W` for two. `x` and `y` become new variables, and `K.at(x)` is K with `x` in place of V.
"""
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from ocl_syntax import Node, parse

Match = dict[str, Node]
IMPLICIT = Node("atom")


@dataclass
class Names:
    """What the text of a model tells about its names, without checking types."""
    strings: set[str]  # attributes and queries
    scalars: set[str]
    roles: set[str]
    numbers: Iterator[int] = field(default_factory=lambda: count(1))

    @staticmethod
    def of(text: str) -> "Names":
        def typed(types: str) -> set[str]:
            return set(re.findall(rf"(\w+)\s*(?:\([^()]*\))?\s*:\s*(?:{types})\b", text))

        return Names(typed("String"), typed("String|Integer|Real|Boolean"), set(re.findall(r"\brole\s+(\w+)", text)))

    def fresh(self, stem: str) -> str:
        return f"{stem}_{next(self.numbers)}"


def is_total(node: Node) -> bool:
    """Whether it is never null in USE's dialect."""
    if node.word in ("not", "and", "or", "xor", "implies"):
        return all(map(is_total, node.parts))
    return node.word in ("=", "<>", "isDefined", "isUndefined", "oclIsUndefined", "includes", "excludes")


def is_defined_set(node: Node, names: Names) -> bool:
    is_own = node.kind == "atom" or (node.kind == "property" and node.parts[0].word == "self")
    return node.word == "allInstances" or (is_own and node.word in names.roles)


def is_key(match: Match, names: Names) -> bool:
    """Whether S has no repeats, and the key can be said of another variable."""
    key = match["K"]
    return is_defined_set(match["S"], names) and (
        match["V"] != IMPLICIT or (key.kind == "atom" and key.word in names.scalars))


def is_no_text(match: Match, names: Names) -> bool:
    """In USE's dialect, `->size()` of a String is its length."""
    source = match["S"]
    return source.word not in names.strings and (source.kind in ("atom", "property", "iterator")
                                                 or source.word == "allInstances")


CONDITIONS: dict[str, Callable[[Match, Names], bool]] = {
    "total": lambda match, _: is_total(match["P"]),
    "collection": is_no_text,
    "whole": lambda match, _: match["N"].word.isdecimal(),
    "key": is_key,
    "scalar": lambda match, names: match["K"].word in names.scalars and len(list(match["K"].walk())) <= 2,
    "extent": lambda match, _: match["S"].word == "allInstances",
    "named": lambda match, _: match["A"].kind != "atom" or match["A"].word.islower() and match["A"].word != "null",
    "apart": lambda match, _: match["V"].word.split()[0] not in (each.word for each in match["S"].walk()),
}

# "<=>" goes both ways. After "when" stand a dialect, conditions, and `truth` if the law tells true from the rest but
# not false from null. That is enough at the top of an invariant, and in the body of a quantifier.
TABLE = """
A < B <=> B > A
A <= B <=> B >= A
A < B <=> not (A >= B)
A <= B <=> not (A > B)
A > B <=> not (A <= B)
A >= B <=> not (A < B)
A = B <=> not (A <> B)
A <> B <=> not (A = B)
A = B ==> B = A
A <> B ==> B <> A
A * B ==> B * A
P and Q ==> Q and P
P or Q ==> Q or P
(P and Q) and R <=> P and (Q and R)
P and Q <=> not (not P or not Q)
P or Q <=> not (not P and not Q)
not (P and Q) <=> not P or not Q
not (P or Q) <=> not P and not Q
P implies Q <=> not P or Q
P or Q ==> not P implies Q
P implies Q <=> not Q implies not P
P implies Q <=> not (P and not Q)
(P and Q) implies R <=> P implies (Q implies R)
P implies Q <=> if P then Q else true endif when use total
if P then A else B endif <=> if not P then B else A endif
A.isDefined() <=> not A.isUndefined() when use
A.isDefined() <=> A <> null when use
A.isUndefined() <=> A = null when use
S->isEmpty() <=> not S->notEmpty()
S->notEmpty() <=> not S->isEmpty()
S->isEmpty() <=> S->size() < 1 when collection
S->isEmpty() <=> S->size() = 0 when use truth collection
S->isEmpty() <=> S->size() = 0 when omg
S->notEmpty() <=> S->size() > 0 when collection
S->notEmpty() <=> S->size() >= 1 when collection
S->size() <= N ==> S->size() < N + 1 when whole
S->size() >= N ==> S->size() > N - 1 when whole
S->size() = N ==> S->size() >= N and S->size() <= N when use truth whole
S->forAll(V | P) <=> S->reject(V | P)->isEmpty() when use
S->forAll(V | P) <=> not S->exists(V | not P) when use total
S->forAll(V | P) <=> not S->exists(V | not P) when omg
S->forAll(V | P) ==> not S->exists(V | P <> true) when use
S->forAll(V | P) ==> S->select(V | P)->size() = S->size() when use extent
S->forAll(V | P and Q) <=> S->forAll(V | P) and S->forAll(V | Q) when use
S->forAll(V | P implies Q) <=> S->select(V | P)->forAll(V | Q) when use total
S->forAll(V, W | P) ==> S->forAll(V | S->forAll(W | P)) when use apart
S->exists(V | P) <=> S->select(V | P)->notEmpty() when use
S->exists(V | P) <=> S->select(V | P)->size() > 0 when use
S->exists(V | P) <=> not S->forAll(V | not P) when use total
S->exists(V | P) <=> not S->forAll(V | not P) when omg
S->exists(V | P and Q) <=> S->select(V | P)->exists(V | Q) when use
S->one(V | P) <=> S->select(V | P)->size() = 1 when use truth
S->select(V | P) <=> S->reject(V | not P) when use total
S->select(V | P) <=> S->reject(V | not P) when omg
S->select(V | P) ==> S->reject(V | P <> true) when use
S->reject(V | P) <=> S->select(V | not P) when use total
S->select(V | P and Q) <=> S->select(V | P)->select(V | Q) when use
S->includes(A) <=> S->count(A) > 0
S->includes(A) ==> S->exists(x | x = A) when use truth
S->excludes(A) ==> S->forAll(x | x <> A) when use truth
S->isUnique(V | K) ==> S->forAll(x, y | x <> y implies K.at(x) <> K.at(y)) when use key
S->isUnique(V | K) ==> S->forAll(x, y | K.at(x) = K.at(y) implies x = y) when use key
S->isUnique(V | K) ==> not S->exists(x, y | x <> y and K.at(x) = K.at(y)) when use key
S->isUnique(V | K) ==> S->forAll(x | S->one(y | K.at(y) = K.at(x))) when use key
S->isUnique(V | K) ==> S->forAll(x | S->excluding(x)->forAll(y | K.at(y) <> K.at(x))) when use key
S->isUnique(V | K) ==> S->collect(V | K)->asSet()->size() = S->size() when use key scalar
A = B ==> let x = A in x = B when named
A <= B ==> let x = A in x <= B when named
A > B ==> let x = A in x > B when named
P implies Q ==> let x = P in x implies Q
S->forAll(V | P) ==> let x = S in x->forAll(V | P) when extent
S->exists(V | P) ==> let x = S in x->exists(V | P) when extent
S->select(V | P) ==> let x = S in x->select(V | P) when extent
S->isUnique(V | K) ==> let x = S in x->isUnique(V | K) when extent
S->size() ==> let x = S in x->size() when extent
"""


def is_placeholder(node: Node) -> bool:
    return node.kind == "atom" and len(node.word) == 1 and node.word.isupper()


def bind(pattern: Node, node: Node, match: Match) -> bool:
    if is_placeholder(pattern):
        return match.setdefault(pattern.word, node) == node
    declared = [Node("atom", each) for each in node.declared] or [IMPLICIT] * (node.kind == "iterator")
    shapes = [(each.kind, each.word, len(each.parts)) for each in (pattern, node)]
    return (shapes[0] == shapes[1] and len(pattern.declared) == len(declared)
            and all(match.setdefault(name, each) == each for name, each in zip(pattern.declared, declared))
            and all(bind(part, each, match) for part, each in zip(pattern.parts, node.parts)))


def renamed(node: Node, old: str, new: Node) -> Node:
    if node.kind == "atom":
        return new if node.word == old else node
    hides = node.kind != "tuple" and old in node.variables
    return replace(node, parts=tuple(part if hides and part is node.parts[-1] else renamed(part, old, new)
                                     for part in node.parts))


def filled(pattern: Node, match: Match) -> Node:
    if pattern.kind == "atom":
        return match.get(pattern.word, pattern)
    parts = tuple(filled(part, match) for part in pattern.parts)
    if (pattern.kind, pattern.word) == ("method", "at"):
        key, variable = parts
        if match["V"] == IMPLICIT:
            return Node("property", key.word, (variable,))
        return renamed(key, match["V"].word.split()[0], variable)
    return replace(pattern, parts=parts, declared=tuple(filter(None, (match[name].word for name in pattern.declared))))


@dataclass(frozen=True)
class Law:
    before: Node
    after: Node
    marks: frozenset[str]

    def __str__(self) -> str:
        return f"{self.before} ==> {self.after}"

    def is_of(self, dialect: str) -> bool:
        return self.marks & {"use", "omg"} <= {dialect}

    def match(self, node: Node, names: Names) -> Match | None:
        match: Match = {}
        fits = bind(self.before, node, match) and all(
            CONDITIONS[mark](match, names) for mark in self.marks & CONDITIONS.keys())
        return match if fits else None

    def apply(self, match: Match, names: Names) -> Node:
        return filled(self.after, match | {stem: Node("atom", names.fresh(stem)) for stem in "xy"})


def read_laws() -> Iterator[Law]:
    for line in TABLE.strip().splitlines():
        equation, _, when = line.partition(" when ")
        left, arrow, right = re.split(" (<=>|==>) ", equation)
        marks = frozenset(when.split())
        assert marks <= {"use", "omg", "truth", *CONDITIONS}, line
        yield Law(parse(left), parse(right), marks)
        if arrow == "<=>":
            yield Law(parse(right), parse(left), marks)


LAWS = list(read_laws())
