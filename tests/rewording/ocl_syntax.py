"""Reads OCL expressions into trees, and prints them. It knows no types."""
import re
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(r"--.*|//.*|/\*(?s:.*?)\*/|('(?:\\.|[^'\\])*'|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
                   r"|#?\w+(?:::\w+)*|->|<>|<=|>=|\.\.|\S)")
TIGHTER = [["and"], ["=", "<>"], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "div"]]
LEVELS = {"use": [["implies"], ["or"], ["xor"], *TIGHTER], "omg": [["implies"], ["xor"], ["or"], *TIGHTER]}
COLLECTIONS = ("Set", "Bag", "Sequence", "OrderedSet")
ITERATORS = ("forAll", "exists", "one", "any", "select", "reject", "collect", "collectNested", "isUnique", "sortedBy",
             "closure")
BRACKETS_OPTIONAL = ("allInstances", "isDefined", "isUndefined", "oclIsUndefined")


@dataclass(frozen=True)
class Node:
    kind: str  # atom, prefix, infix, if, let, property, call, method, arrow, iterator, iterate, collection or tuple
    word: str = ""
    parts: tuple["Node", ...] = ()
    declared: tuple[str, ...] = ()  # each a name, perhaps with " : Type"

    @property
    def variables(self) -> list[str]:
        return [each.split()[0] for each in self.declared]

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def operand(self) -> str:
        return f"({self})" if self.kind in ("prefix", "infix", "let", "if") else str(self)

    def __str__(self) -> str:
        word, parts = self.word, self.parts
        source, rest = parts[0].operand() if parts else "", ", ".join(map(str, parts[1:]))
        match self.kind:
            case "prefix":
                return f"{word} {source}"
            case "infix":
                return f"{source} {word} {parts[1].operand()}"
            case "if":
                return "if {} then {} else {} endif".format(*parts)
            case "let":
                return f"let {self.declared[0]} = {source} in {rest}"
            case "property":
                return f"{source}.{word}"
            case "call":
                return f"{word}({', '.join(map(str, parts))})"
            case "method":
                return f"{source}.{word}({rest})"
            case "arrow" | "iterator":
                return f"{source}->{word}({', '.join(self.declared)}{' | ' * bool(self.declared)}{rest})"
            case "iterate":
                return f"{source}->iterate({'; '.join(self.declared)} = {parts[1]} | {parts[2]})"
            case "collection":
                items = (f"{each.parts[0]} .. {each.parts[1]}" if each.word == ".." else str(each) for each in parts)
                return f"{word}{{{', '.join(items)}}}"
            case "tuple":
                return f"Tuple{{{', '.join(f'{name} = {part}' for name, part in zip(self.declared, parts))}}}"
        return word


class Reader:
    """A cursor on the tokens of a text, which may hold more than expressions."""

    def __init__(self, text: str, dialect: str) -> None:
        self.tokens = [each for each in TOKEN.finditer(text) if each[1]]
        self.levels = LEVELS[dialect]
        self.at = 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead][0] if self.at + ahead < len(self.tokens) else ""

    def take(self, expected: str = "") -> str:
        word = self.peek()
        if not word or expected not in ("", word):
            raise SyntaxError(f"expected {expected or 'more'} at {' '.join(self.peek(n) for n in range(8))!r}")
        self.at += 1
        return word

    def skip(self, word: str) -> bool:
        return self.peek() == word and bool(self.take())

    def before(self, closing: str) -> Node:
        node = self.expression()
        self.take(closing)
        return node

    def expression(self, level: int = 0) -> Node:
        if level == len(self.levels):
            return self.unary()
        left = self.expression(level + 1)
        while self.peek() in self.levels[level]:
            left = Node("infix", self.take(), (left, self.expression(level + 1)))
        return left

    def unary(self) -> Node:
        if self.peek() in ("not", "-", "+"):
            return Node("prefix", self.take(), (self.unary(),))
        node = self.primary()
        while self.peek() in (".", "->"):
            node = self.after_dot(node) if self.take() == "." else self.after_arrow(node)
        return node

    def primary(self) -> Node:
        word = self.take()
        if word == "(":
            return self.before(")")
        if word == "if":
            return Node("if", "", (self.before("then"), self.before("else"), self.before("endif")))
        if word == "let":
            return self.let()
        if word in COLLECTIONS and self.skip("{"):
            return Node("collection", word, self.items("}"))
        if word == "Tuple" and self.skip("{"):
            return self.tuple_parts()
        if not re.match(r"[\w'#*]", word):
            raise SyntaxError(f"no expression starts with {word!r}")
        return Node("call", word, self.items(")")) if self.skip("(") else Node("atom", word)

    def let(self) -> Node:
        name = self.declaration()
        self.take("=")
        value = self.expression()
        body = self.let() if self.skip(",") else (self.take("in"), self.expression())[1]
        return Node("let", "", (value, body), (name,))

    def tuple_parts(self) -> Node:
        names, values = [], []
        while not self.skip("}"):
            names.append(self.take())
            self.take()  # "=" or ":"
            values.append(self.expression())
            self.skip(",")
        return Node("tuple", "", tuple(values), tuple(names))

    def items(self, closing: str) -> tuple[Node, ...]:
        found = []
        while not self.skip(closing):
            item = self.expression()
            found.append(Node("infix", "..", (item, self.expression())) if self.skip("..") else item)
            self.skip(",")
        return tuple(found)

    def declaration(self) -> str:
        words, depth = [self.take()], 0
        while depth or self.peek() not in (",", ";", "|", "="):
            words.append(self.take())
            depth += (words[-1] == "(") - (words[-1] == ")")
        return " ".join(words)

    def after_dot(self, source: Node) -> Node:
        word = self.take()
        if self.skip("("):
            return Node("method", word, (source, *self.items(")")))
        return Node("method" if word in BRACKETS_OPTIONAL else "property", word, (source,))

    def after_arrow(self, source: Node) -> Node:
        word = self.take()
        if not self.skip("("):
            return Node("arrow", word, (source,))
        if word not in (*ITERATORS, "iterate"):
            return Node("arrow", word, (source, *self.items(")")))
        declared = []
        if word == "iterate" or self.peek(1) in (",", ":", "|"):
            declared.append(self.declaration())
            while self.take() not in ("|", "="):
                declared.append(self.declaration())
        if word == "iterate":
            return Node("iterate", word, (source, self.before("|"), self.before(")")), tuple(declared))
        return Node("iterator", word, (source, self.before(")")), tuple(declared))


def parse(text: str, dialect: str = "use") -> Node:
    reader = Reader(text, dialect)
    node = reader.expression()
    if reader.peek():
        raise SyntaxError(f"{reader.peek()!r} follows the expression")
    return node
