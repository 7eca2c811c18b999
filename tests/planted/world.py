"""A class model that grows together with one of its object models, the witness."""
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction


class Ocl(str):
    """Text that is OCL already, unlike a String value."""


Value = None | bool | int | Fraction | str


def ocl(value: Value) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Fraction):
        places = next((n for n in range(1, 20) if 10 ** n % value.denominator == 0), None)
        if places is None:
            return f"({value.numerator} / {value.denominator})"
        whole, rest = divmod(int(abs(value) * 10 ** places), 10 ** places)
        return f"{'-' * (value < 0)}{whole}.{rest:0{places}}"
    return str(value) if isinstance(value, int | Ocl) else f"'{value}'"


def collection(kind: str, elements: Iterable[Value]) -> Ocl:
    return Ocl(f"{kind}{{{', '.join(map(ocl, elements))}}}")


def assignment(owner: str, attribute: str, value: Value) -> str:
    return f"!{owner}.{attribute} := {ocl(value)}"


def lines(texts: Iterable[str]) -> str:
    return "".join(f"{text}\n" for text in texts)


@dataclass
class Class:
    name: str
    heading: str
    own: list[str]
    objects: list[str]  # with those of the subclasses
    attributes: list[str] = field(default_factory=list)
    operations: list[str] = field(default_factory=list)

    def declaration(self) -> str:
        sections = {"attributes": self.attributes, "operations": self.operations}
        return lines([self.heading, *(f"{title}\n  " + "\n  ".join(items)
                                      for title, items in sections.items() if items), "end"])


@dataclass(frozen=True)
class Rule:
    """An invariant that the witness meets, and what is known about it. In each expression, $ is the object."""
    host: Class
    body: str
    rare: str  # holds for some object of the witness, and takes particular values or many objects
    follows: str  # is true wherever the body and the multiplicities hold, for any size and any values
    breach: str  # a command after which the witness violates this invariant alone, whatever objects are added

    def on_self(self, text: str) -> str:
        return text.replace("$", "self")

    def over(self, quantifier: str, text: str) -> str:
        return f"{self.host.name}.allInstances()->{quantifier}(o | {text.replace('$', 'o')})"

    def invariant(self, name: str, text: str) -> str:
        return f"context {self.host.name} inv {name}: {self.on_self(text)}"

    def demand(self, name: str, text: str) -> str:
        """Unlike a plain invariant, this one is not met by leaving the class empty."""
        return f"context {self.host.name} existential inv {name}: {self.on_self(text)}"


class World:
    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.classes: list[Class] = []
        self.enumerations: list[str] = []
        self.associations: dict[str, str] = {}
        self.skeleton: list[str] = []  # the commands that a partial state always keeps
        self.details: list[str] = []
        self.optional: list[str] = []  # as keys of a bounds file

        party = self.add_class("Party", 0)
        person, firm = (self.add_class(name, dice.randint(1, 3), party) for name in ("Person", "Firm"))
        site = self.add_class("Site", dice.randint(1, 3))
        self.associate("Occupancy", "Party[*] role occupants Site[0..1] role site",
                       ((each, dice.choice(site.objects)) for each in party.objects[::2]))
        self.hosts = [party, person, firm, site]

    def add_class(self, name: str, count: int, parent: Class | None = None) -> Class:
        """A class without objects is abstract."""
        objects = [f"{name.lower()}{n}" for n in range(1, count + 1)]
        heading = f"{'abstract ' * (not count)}class {name}" + (f" < {parent.name}" if parent else "")
        self.classes.append(Class(name, heading, objects, list(objects)))
        self.skeleton += [f"!new {name}('{each}')" for each in objects]
        if parent:
            parent.objects += objects
        return self.classes[-1]

    def add_association_class(self, name: str, ends: str, pairs: Sequence[tuple[str, str]]) -> Class:
        objects = [f"{name.lower()}{n}" for n in range(1, len(pairs) + 1)]
        self.classes.append(Class(name, f"associationclass {name} between {ends}", objects, list(objects)))
        self.skeleton += [f"!new {name}('{each}') between ({a}, {b})" for each, (a, b) in zip(objects, pairs)]
        return self.classes[-1]

    def associate(self, name: str, ends: str, pairs: Iterable[tuple[str, str]], kind: str = "association") -> None:
        self.associations[name] = f"{kind} {name} between {ends} end"
        # A completion appends to an ordered end, so it could not put back a link from the middle.
        commands = self.skeleton if "ordered" in ends else self.details
        commands += [f"!insert ({a}, {b}) into {name}" for a, b in pairs]

    def store(self, owner: Class, declarations: str, rows: Sequence[Sequence[Value]]) -> None:
        """Declares attributes, as in "a : Integer; b : Real", and sets them from one row for each object."""
        for column, declaration in enumerate(declarations.split("; ")):
            name = declaration.split()[0]
            owner.attributes.append(declaration)
            self.details += [assignment(each, name, row[column]) for each, row in zip(owner.objects, rows, strict=True)]
            if any(row[column] is None for row in rows):
                self.optional.append(f"{owner.name}_{name}")

    def model(self, invariants: Iterable[str], declarations: Iterable[str] = ()) -> str:
        return lines(["model Planted", *self.enumerations, *(each.declaration() for each in self.classes),
                      *self.associations.values(), *declarations, "constraints", *invariants])

    def witness(self, *more: str) -> str:
        return lines([*self.skeleton, *self.details, *more])

    def partial_witness(self) -> str:
        share = self.dice.choice([0.3, 0.6, 0.9])
        return lines([*self.skeleton, *(each for each in self.details if self.dice.random() < share)])

    def counts(self) -> str:
        """A bounds file that admits the witness, and has no key for values."""
        ranges = {each.name: (len(each.own), len(each.own) + self.dice.randint(0, 1))
                  for each in self.classes if each.own}
        ranges |= {key: (0, -1) for key in (*self.associations, *self.optional)}
        return lines(f"{key}_min = {low}\n{key}_max = {high}" for key, (low, high) in ranges.items())
