"""Rewords the invariants in the text of a model, and leaves the rest as it is."""
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from laws import LAWS, Names
from ocl_syntax import Node, Reader

CHANCE_OF_A_LAW = 0.5
CHANCE_OF_A_QUERY = 0.3
FILTERS = ("forAll", "exists", "one", "any", "select", "reject")


@dataclass(frozen=True)
class Invariant:
    start: int
    end: int
    body: Node
    owner: str  # the class of `self`; empty if the context declares variables


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


def invariants(text: str, dialect: str) -> Iterator[Invariant]:
    reader, owner = Reader(text, dialect), ""
    while reader.peek():
        word = reader.take()
        if word in ("context", "class", "associationclass"):
            owner = "" if reader.peek(1) in (",", ":") else reader.peek()
        elif word == "inv":
            while reader.take() != ":":
                pass
            start = reader.tokens[reader.at].start()
            body = reader.expression()
            yield Invariant(start, reader.tokens[reader.at - 1].end(), body, owner)


def new_query(text: str, owner: str) -> Edit | None:
    """Where a query can be put into a class, with the heading that it needs there."""
    reader = Reader(text, "use")
    while reader.peek() and not (reader.take() in ("class", "associationclass") and reader.peek() == owner):
        pass
    while reader.peek() not in ("operations", "constraints", "statemachines", "end", ""):
        reader.take()
    if not reader.peek():
        return None
    token = reader.tokens[reader.at]
    if token[0] == "operations":
        return Edit(token.end(), token.end(), "")
    return Edit(token.start(), token.start(), "operations")


def only_truth_counts(parent: Node, index: int, in_parent: bool) -> bool:
    """Whether null and false in this part of a node have the same effect, in USE's dialect."""
    if parent.kind == "iterator":
        return index == 1 and parent.word in FILTERS
    passes_on = index > 0 if parent.kind in ("if", "let") or parent.word == "implies" else parent.word in ("and", "or")
    return in_parent and passes_on


class Rewriter:
    def __init__(self, text: str, dialect: str, dice: random.Random) -> None:
        self.text, self.dialect, self.dice = text, dialect, dice
        self.names = Names.of(text)
        self.laws = [law for law in LAWS if law.is_of(dialect)]
        self.queries: dict[Edit, list[str]] = {}

    def reworded(self, node: Node, only_truth: bool, chance: float) -> Node:
        node = replace(node, parts=tuple(self.reworded(part, only_truth_counts(node, index, only_truth), chance)
                                         for index, part in enumerate(node.parts)))
        if self.dice.random() >= chance:
            return node
        choices = [(law, match) for law in self.laws if only_truth or "truth" not in law.marks
                   if (match := law.match(node, self.names)) is not None]
        if not choices:
            return node
        law, match = self.dice.choice(choices)
        return law.apply(match, self.names)

    def extracted(self, node: Node, place: Edit) -> Node:
        """Moves a condition to a query. It stays outside all binders, so the query needs no parameter."""
        if node.word in ("not", "and", "or", "implies") and self.dice.random() < 0.6:
            chosen = self.dice.randrange(len(node.parts))
            return replace(node, parts=tuple(self.extracted(part, place) if index == chosen else part
                                             for index, part in enumerate(node.parts)))
        name = self.names.fresh("holds")
        self.queries.setdefault(place, []).append(f"\n  {name}() : Boolean = {node}\n")
        return Node("method", name, (Node("atom", "self"),))

    def edit(self, invariant: Invariant) -> Edit:
        body = self.reworded(invariant.body, True, CHANCE_OF_A_LAW)
        if body == invariant.body:
            body = self.reworded(body, True, 1)
        if self.dice.random() < CHANCE_OF_A_QUERY and (place := new_query(self.text, invariant.owner)):
            body = self.extracted(body, place)
        return Edit(invariant.start, invariant.end, str(body))

    def result(self) -> str:
        edits = [self.edit(each) for each in invariants(self.text, self.dialect)]
        edits += [replace(place, text=place.text + "".join(queries)) for place, queries in self.queries.items()]
        text = self.text
        for edit in sorted(edits, key=lambda each: each.start, reverse=True):
            text = text[:edit.start] + edit.text + text[edit.end:]
        return text


def without_invariants(text: str, dialect: str) -> str:
    for each in reversed(list(invariants(text, dialect))):
        text = text[:each.start] + "true" + text[each.end:]
    return text
