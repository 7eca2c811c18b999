"""Planted questions for validate: a transformation from orders to entries, and a source with known targets."""
import random
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from trial import Json, Trial, undecided_if, wrong_if
from world import Value, assignment, lines

SIDES = ["--source", "Order", "--target", "Entry", "--tests", "sources"]


@dataclass(frozen=True)
class Mapping:
    """One order with the value `given`, and the values `made` of the entries in each of its known targets."""
    given_type: str
    made_type: str
    relation: str  # between `self`, the order, and the set `entries`
    given: Value
    targets: list[list[Value]]


def one_entry(condition: str) -> str:
    return f"entries->size() = 1 and entries->forAll(e | {condition})"


def net_of_gross(dice: random.Random) -> Mapping:
    gross, rate = dice.randint(50, 5000), dice.choice([7, 19, 21])
    return Mapping("Integer", "Real", one_entry(f"e.made + e.made * {rate} / 100 = self.given"), gross,
                   [[Fraction(100 * gross, 100 + rate)]])


def root(dice: random.Random) -> Mapping:
    side = dice.randint(30, 900)
    return Mapping("Integer", "Integer", one_entry("e.made > 0 and e.made * e.made = self.given"), side ** 2, [[side]])


def far_above(dice: random.Random) -> Mapping:
    given, factor = dice.randint(2, 90), 10 ** dice.choice([6, 12, 20])
    return Mapping("Integer", "Integer", one_entry(f"e.made div {factor} = self.given and e.made.mod({factor}) = 17"),
                   given, [[given * factor + 17]])


def unwrapped(dice: random.Random) -> Mapping:
    number = dice.randint(1000, 999999)
    return Mapping("String", "Integer", one_entry("'#' + (e.made + 1).toString() = self.given"), f"#{number + 1}",
                   [[number]])


def countdown(dice: random.Random) -> Mapping:
    """Each entry asks for the next, so the number of objects shows nowhere."""
    size = dice.randint(7, 14)
    return Mapping("Integer", "Integer", "entries->exists(e | e.made = self.given) and entries->isUnique(e | e.made)"
                   " and entries->forAll(e | e.made >= 1 and e.made <= self.given"
                   " and (e.made = 1 or entries->exists(f | f.made = e.made - 1)))", size, [[*range(1, size + 1)]])


def two_roots(dice: random.Random) -> Mapping:
    near, far = dice.randint(1, 9), dice.randint(5000, 90000)
    return Mapping("Integer", "Integer", one_entry(f"(e.made - self.given) * (e.made - self.given - {far}) = 0"), near,
                   [[near], [near + far]])


def same_residue(dice: random.Random) -> Mapping:
    given, half = dice.randint(1, 9), dice.randint(3000, 10 ** 9)
    return Mapping("Integer", "Integer", one_entry(f"e.made >= self.given and (e.made - self.given).mod({half}) = 0"
                                                   f" and (e.made = self.given or e.made div 7 > {half})"), given,
                   [[given], [given + 8 * half]])


def padded(dice: random.Random) -> Mapping:
    word, size = dice.choice(["north", "bolt", "ivy"]), dice.randint(12, 20)
    return Mapping("String", "String", one_entry(f"e.made = self.given or (e.made.size() = {size}"
                                                 " and e.made.indexOf(self.given) = 4)"), word,
                   [[word], [f"---{word}".ljust(size, "-")]])


def one_or_many(dice: random.Random) -> Mapping:
    given, size = dice.randint(1, 9), dice.randint(6, 10)
    return Mapping("Integer", "Integer", "entries->forAll(e | e.made = self.given)"
                   f" and (entries->size() = 1 or entries->size() * 3 = {3 * size})", given, [[given], [given] * size])


def halves_of_odd(dice: random.Random) -> Mapping:
    return Mapping("Integer", "Integer", one_entry("e.made + e.made = self.given"), 2 * dice.randint(9, 9999) + 1, [])


def root_of_negative(dice: random.Random) -> Mapping:
    return Mapping("Integer", "Real", one_entry("e.made * e.made = self.given"), -dice.randint(1, 999), [])


def missing_prefix(dice: random.Random) -> Mapping:
    return Mapping("String", "String", one_entry("'ID-' + e.made = self.given"), f"NO-{dice.randint(1, 999)}", [])


def shifted(dice: random.Random) -> Mapping:
    given, shift = dice.randint(1, 99), dice.randint(100, 10 ** 6)
    return Mapping("Integer", "Integer", one_entry(f"e.made - {shift} = self.given"), given, [[given + shift]])


def plant(trial: Trial, *motifs: Callable[[random.Random], Mapping]) -> None:
    motif = motifs[trial.turn % len(motifs)]
    trial.motifs.append(motif.__name__)
    mapping = motif(trial.dice)
    trial.write("model.use", lines([
        "model Planted", f"class Order attributes given : {mapping.given_type} end",
        f"class Entry attributes made : {mapping.made_type} end",
        "association Trace between Order[1] role order Entry[*] role entries end",
        "constraints", f"context Order inv mapped: {mapping.relation}"]))
    source = ["!new Order('order1')", assignment("order1", "given", mapping.given)]
    trial.confirm("sources/source.soil", lines(source), "Order::mapped")
    for number, target in enumerate(mapping.targets, 1):
        trial.confirm(f"pair{number}.soil", lines([*source, *(command for n, made in enumerate(target) for command in (
            f"!new Entry('entry{n}')", assignment(f"entry{n}", "made", made),
            f"!insert (order1, entry{n}) into Trace"))]))


def forward(answer: Json) -> str:
    """What is said of the planted source."""
    verdict = answer["cases"][0]["forward"] if answer["cases"] else None
    undecided_if(verdict in (None, "undecided"), str(answer["undecided"]))
    return str(verdict)


def for_all_sources(answer: Json, kind: str) -> str:
    return str(next((each["status"] for each in answer["allSources"] or []
                     if (each["kind"], each["direction"]) == (kind, "forward")), "undecided"))


def yes_target(trial: Trial) -> None:
    plant(trial, net_of_gross, root, far_above, unwrapped, countdown)
    wrong_if(forward(trial.ask("validate", *SIDES)) == "none", "no target")


def yes_second_target(trial: Trial) -> None:
    # Only with --exhaustive is "one" a claim; without, it says that no second target was found.
    plant(trial, two_roots, same_residue, padded, one_or_many)
    answer = trial.ask("validate", *SIDES, "--exhaustive", "--scope", "1")
    wrong_if(for_all_sources(answer, "ambiguous") == "holds", "no source has two targets")
    verdict = forward(answer)
    wrong_if(verdict != "several", f"targets: {verdict}")


def no_target(trial: Trial) -> None:
    plant(trial, halves_of_odd, root_of_negative, missing_prefix)
    wrong_if(forward(trial.ask("validate", *SIDES)) != "none", "a target that cannot exist")


def no_second_target(trial: Trial) -> None:
    plant(trial, shifted, net_of_gross)
    answer = trial.ask("validate", *SIDES, "--exhaustive", "--scope", "1")
    verdict, status = forward(answer), for_all_sources(answer, "ambiguous")
    wrong_if(verdict != "one", f"targets: {verdict}")
    wrong_if(status == "fails", "some source has two targets")
    undecided_if(status != "holds", "whether any source has two targets")
