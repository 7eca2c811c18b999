"""Rules about the values of one object. Each adds its own attributes to a host, so any of them go together.

The host's first object has the rare values, and is the one that the breach spoils.
"""
import math
import string
from fractions import Fraction

from world import Class, Ocl, Rule, Value, World, assignment, collection, ocl

PRIMES = [11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53]


def spoil(host: Class, attribute: str, value: Value) -> str:
    return assignment(host.objects[0], attribute, value)


def letters(world: World, count: int, alphabet: str = string.ascii_lowercase) -> str:
    return "".join(world.dice.choices(alphabet, k=count))


def factors(world: World, host: Class) -> Rule:
    rows = [(a, b, a * b) for a, b in (sorted(world.dice.sample(PRIMES, 2)) for _ in host.objects)]
    world.store(host, "width : Integer; depth : Integer; area : Integer", rows)
    return Rule(host, "$.width > 1 and $.depth > $.width and $.area = $.width * $.depth",
                rare=f"$.area = {rows[0][2]}", follows="$.area > $.depth", breach=spoil(host, "width", 2))


def squares(world: World, host: Class) -> Rule:
    rows = [(a, a * a // 2, a * a // 2 + 1) for a in world.dice.choices(PRIMES[:4], k=len(host.objects))]
    world.store(host, "rise : Integer; run : Integer; slope : Integer", rows)
    return Rule(host, "$.rise > 0 and $.run > 0 and $.slope > 0"
                      " and $.rise * $.rise + $.run * $.run = $.slope * $.slope",
                rare=f"$.rise = {rows[0][0]}", follows="$.slope <> $.run", breach=spoil(host, "run", 1))


def interest(world: World, host: Class) -> Rule:
    terms = [(Fraction(world.dice.randint(2, 90) * 250), Fraction(world.dice.randint(5, 95), 1000))
             for _ in host.objects]
    rows = [(lent, rate, lent * (1 + rate) ** 2) for lent, rate in terms]
    world.store(host, "lent : Real; rate : Real; owed : Real", rows)
    return Rule(host, "$.lent >= 500 and $.rate > 0 and $.owed = $.lent * (1 + $.rate) * (1 + $.rate)",
                rare=f"$.owed = {ocl(rows[0][2])} and $.lent = {ocl(rows[0][0])}", follows="$.owed > $.lent",
                breach=spoil(host, "rate", Fraction(1, 2)))


def fractions(world: World, host: Class) -> Rule:
    """The share has no finite decimal form."""
    pots = [(world.dice.choice([100, 250, 1000]), world.dice.choice([3, 7, 11, 13])) for _ in host.objects]
    world.store(host, "pot : Real; heirs : Integer; share : Real", [(p, n, Fraction(p, n)) for p, n in pots])
    return Rule(host, "$.heirs >= 2 and $.share > 0 and $.share * $.heirs = $.pot",
                rare=f"$.pot = {pots[0][0]} and $.heirs = {pots[0][1]}", follows="$.share < $.pot",
                breach=spoil(host, "share", 1))


def huge(world: World, host: Class) -> Rule:
    floor = 10 ** world.dice.choice([10, 13, 19, 30])
    serials = [world.dice.randrange(floor, 9 * floor) // 97 * 97 + 98 for _ in host.objects]
    world.store(host, "serial : Integer", [(each,) for each in serials])
    return Rule(host, f"$.serial > {floor} and $.serial.mod(97) = 1",
                rare=f"$.serial div 1000 = {serials[0] // 1000}", follows="$.serial.mod(194) <> 0",
                breach=spoil(host, "serial", serials[0] + 1))


def narrow(world: World, host: Class) -> Rule:
    base, step = world.dice.randint(-40, 40), Fraction(1, 10 ** world.dice.choice([4, 7, 11]))
    world.store(host, "low : Real; high : Real", [(base + step / 5, base + step * 4 / 5) for _ in host.objects])
    return Rule(host, f"{base} < $.low and $.low < $.high and $.high < {ocl(base + step)}",
                rare=f"($.high - $.low) * 2 > {ocl(step)}", follows=f"$.high - $.low < {ocl(step)}",
                breach=spoil(host, "low", base))


def rounding(world: World, host: Class) -> Rule:
    weights = [Fraction(world.dice.randint(200, 9000) * 10 + world.dice.randint(1, 9), 100) for _ in host.objects]
    rows = [(each, max(math.floor(each * 3 + Fraction(1, 2)), 25)) for each in weights]
    world.store(host, "weight : Real; postage : Integer", [(-weight, postage) for weight, postage in rows])
    return Rule(host, "$.postage = ($.weight.abs() * 3).round().max(25)",
                rare=f"$.postage = {rows[0][1]} and $.weight < 0 and $.weight.floor() <> $.weight",
                follows="$.postage + 1 > $.weight * 3", breach=spoil(host, "postage", 24))


def optional(world: World, host: Class) -> Rule:
    start, span = world.dice.randint(19000, 21000), world.dice.randint(400, 4000)
    is_open = world.dice.random() < 0.5
    world.store(host, "opened : Integer; closed : Integer",
                [(start + n, None if is_open != n % 2 else start + n + span) for n in range(len(host.objects))])
    return Rule(host, "$.opened > 18000 and ($.closed.isUndefined() or $.closed > $.opened)",
                rare=f"$.closed.isUndefined() and $.opened * 2 = {2 * start}" if is_open else
                f"$.closed - $.opened = {span}", follows="$.closed <> $.opened", breach=spoil(host, "closed", start))


def quotient(world: World, host: Class) -> Rule:
    """Only a division by zero lets an object have so many hits."""
    hits = world.dice.randint(300, 9000)
    world.store(host, "hits : Integer; tries : Integer", [(hits, n * hits) for n in range(len(host.objects))])
    return Rule(host, "$.hits >= 0 and $.tries >= 0 and (($.hits / $.tries).isUndefined() or $.hits / $.tries <= 1)",
                rare=f"$.hits - $.tries = {hits}", follows="$.tries = 0 or $.hits <= $.tries",
                breach=spoil(host, "tries", 1))


def pattern(world: World, host: Class) -> Rule:
    head, tail = world.dice.randint(2, 4), world.dice.randint(3, 8)
    plates = [f"{letters(world, head, string.ascii_uppercase)}-{10 ** (tail - 1) + n}{world.dice.choice('EH')}"
              for n in range(len(host.objects))]
    world.store(host, "plate : String", [(each,) for each in plates])
    return Rule(host, f"$.plate.matches('[A-Z]{{{head}}}-[1-9][0-9]{{{tail - 1}}}(E|H)?')"
                      f" and {host.name}.allInstances()->isUnique(x | x.plate)",
                rare=f"$.plate.matches('{plates[0][0]}.*{plates[0][-2:]}')", follows=f"$.plate.size() > {head + tail}",
                breach=spoil(host, "plate", plates[0].lower()))


def alphabetical(world: World, host: Class) -> Rule:
    stem, size = letters(world, 2).title(), world.dice.randint(5, 11)
    world.store(host, "surname : String", [(f"{stem}k{letters(world, size - 3)}",) for _ in host.objects])
    return Rule(host, f"$.surname > '{stem}c' and $.surname < '{stem}m'",
                rare=f"$.surname >= '{stem}k' and $.surname.size() = {size}", follows=f"$.surname > '{stem}'",
                breach=spoil(host, "surname", stem))


def printed(world: World, host: Class) -> Rule:
    numbers = world.dice.sample(range(1000, 10 ** 7), len(host.objects))
    world.store(host, "ticket : Integer; stub : String", [(each, f"T/{each}") for each in numbers])
    return Rule(host, "$.ticket > 0 and $.stub = 'T/' + $.ticket.toString()",
                rare=f"$.stub = 'T/{numbers[0]}'", follows="$.stub.substring(1, 2) = 'T/'",
                breach=spoil(host, "ticket", 7))


def parsed(world: World, host: Class) -> Rule:
    years = [world.dice.randint(1901, 2099) for _ in host.objects]
    world.store(host, "stamp : String; expiry : Integer", [(f"{each}Q3", each + 30) for each in years])
    return Rule(host, "$.stamp.size() = 6 and $.expiry > 1930 and $.stamp.substring(1, 4).toInteger() + 30 = $.expiry",
                rare=f"$.expiry = {years[0] + 30} and $.stamp.at(5) = 'Q'", follows="$.stamp <> 'undated'",
                breach=spoil(host, "stamp", "soonQ3"))


def casing(world: World, host: Class) -> Rule:
    words = [letters(world, world.dice.randint(4, 9)).title() for _ in host.objects]
    world.store(host, "nickname : String; login : String", [(each, each.lower()) for each in words])
    return Rule(host, "$.login = $.nickname.toLowerCase() and $.login <> $.nickname",
                rare=f"$.login = '{words[0].lower()}'", follows="$.nickname <> ''",
                breach=spoil(host, "nickname", "Other1"))


def joined(world: World, host: Class) -> Rule:
    parts = [(letters(world, world.dice.randint(3, 8)), letters(world, 5) + ".txt") for _ in host.objects]
    world.store(host, "folder : String; leaf : String; path : String", [(a, b, f"{a}/{b}") for a, b in parts])
    return Rule(host, "$.folder > '' and $.leaf.indexOf('.') > 1 and $.path = $.folder.concat('/').concat($.leaf)",
                rare=f"$.path.indexOf('/') = {len(parts[0][0]) + 1} and $.path.size() = {len(parts[0][0]) + 10}",
                follows="$.path.size() > $.folder.size()", breach=spoil(host, "leaf", "a.b"))


def set_of_numbers(world: World, host: Class) -> Rule:
    size = world.dice.randint(4, 7)
    sets = [world.dice.sample(range(1025, 65000), size) for _ in host.objects]
    world.store(host, "ports : Set(Integer)", [(collection("Set", each),) for each in sets])
    return Rule(host, f"$.ports->size() >= {size} and $.ports->forAll(p | p > 1024)",
                rare=f"$.ports->sum() = {sum(sets[0])}", follows="$.ports->excludes(80)",
                breach=spoil(host, "ports", collection("Set", [443, *sets[0]])))


def sequence_of_reals(world: World, host: Class) -> Rule:
    size = world.dice.randint(4, 6)
    series = [[Fraction(n, 8) for n in sorted(world.dice.sample(range(4000), size))] for _ in host.objects]
    world.store(host, "readings : Sequence(Real)", [(collection("Sequence", each),) for each in series])
    return Rule(host, f"$.readings->size() = {size}"
                      f" and Sequence{{2..{size}}}->forAll(i | $.readings->at(i - 1) < $.readings->at(i))",
                rare=f"$.readings->last() - $.readings->first() = {ocl(series[0][-1] - series[0][0])}",
                follows="$.readings->notEmpty()",
                breach=spoil(host, "readings", collection("Sequence", reversed(series[0]))))


def bag_of_strings(world: World, host: Class) -> Rule:
    word, times = letters(world, 4), world.dice.randint(4, 6)
    world.store(host, "votes : Bag(String)", [(collection("Bag", [word] * times + ["none"]),) for _ in host.objects])
    return Rule(host, f"$.votes->count('{word}') >= {times}", rare="$.votes->asSet()->size() = 2",
                follows=f"$.votes->includes('{word}')", breach=spoil(host, "votes", collection("Bag", [word])))


def derived(world: World, host: Class) -> Rule:
    costs = [Fraction(world.dice.randint(1000, 90000), 100) for _ in host.objects]
    world.store(host, "cost : Real; price : Real", [(each, each * Fraction(137, 100)) for each in costs])
    host.attributes.append("margin : Real derived = self.price - self.cost")
    host.operations.append("earns(percent : Integer) : Boolean = self.margin * 100 >= self.cost * percent")
    return Rule(host, "$.cost > 0 and $.earns(35)",
                rare=f"$.margin = {ocl(costs[0] * Fraction(37, 100))} and not $.earns(38)", follows="$.price > $.cost",
                breach=spoil(host, "price", costs[0]))


def brackets(world: World, host: Class) -> Rule:
    limit = world.dice.randint(20, 90) * 1000
    incomes = [3 * limit + 700, *(world.dice.randrange(limit) for _ in host.objects[1:])]
    world.enumerations.append("enum Bracket { exempt, upper }")
    world.store(host, "income : Integer; bracket : Bracket; tax : Real",
                [(n, Ocl("#upper"), (n - limit) * Fraction(42, 100)) if n > limit else (n, Ocl("#exempt"), Fraction(0))
                 for n in incomes])
    return Rule(host, f"($.bracket = #upper) = ($.income > {limit})"
                      f" and $.tax = if $.bracket = #upper then ($.income - {limit}) * 0.42 else 0.0 endif",
                rare=f"$.tax = {ocl((incomes[0] - limit) * Fraction(42, 100))}", follows="$.tax >= 0",
                breach=spoil(host, "bracket", Ocl("#exempt")))


VALUE_MOTIFS = [factors, squares, interest, fractions, huge, narrow, rounding, optional, quotient, pattern,
                alphabetical, printed, parsed, casing, joined, set_of_numbers, sequence_of_reals, bag_of_strings,
                derived, brackets]
