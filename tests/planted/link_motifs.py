"""Rules about linked objects. Each adds its own classes and associations, and ties them to a host."""
from fractions import Fraction
from itertools import pairwise, product

from world import Class, Rule, World, assignment, ocl


def crowd(world: World, host: Class) -> Rule:
    """No multiplicity and no comparison of a size with a literal gives the number of objects away."""
    size = world.dice.randint(6, 12)
    juror = world.add_class("Juror", size)
    world.store(juror, "seat : Integer", [(100 + n,) for n in range(size)])
    world.store(host, "quorum : Integer", [(size,)] + [(0,)] * (len(host.objects) - 1))
    world.associate("Panel", f"{host.name}[*] role panels Juror[*] role jurors",
                    product(host.objects[:1], juror.objects))
    return Rule(host, "$.jurors->size() = $.quorum and $.jurors->isUnique(j | j.seat)",
                rare=f"$.quorum * 3 = {3 * size}", follows="$.quorum >= 0",
                breach=assignment("juror1", "seat", 101))


def chain(world: World, host: Class) -> Rule:
    size, gap = world.dice.randint(6, 9), world.dice.choice([1, 15, 3600])
    step = world.add_class("Step", size)
    world.store(step, "offset : Integer", [(n * gap,) for n in range(size)])
    world.associate("Succession", "Step[0..1] role before Step[0..1] role after", pairwise(step.objects))
    world.associate("Duty", f"{host.name}[1] role doer Step[*] role steps", product(host.objects[:1], step.objects))
    return Rule(step, f"$.offset = if $.before.isUndefined() then 0 else $.before.offset + {gap} endif"
                      " and $.offset >= 0",
                rare=f"$.offset = {(size - 1) * gap}", follows="$.before <> $",
                breach=assignment(step.objects[-1], "offset", -1))


def stakes(world: World, host: Class) -> Rule:
    fund = world.add_class("Fund", 3)
    stake = world.add_association_class("Stake", f"{host.name}[*] role holders Fund[*] role funds",
                                        list(product(host.objects, fund.objects)))
    first, second = (Fraction(world.dice.randint(101, 3999), 100) for _ in range(2))
    world.store(stake, "percent : Real", [(first,), (second,), (100 - first - second,)] * len(host.objects))
    return Rule(host, "$.stake.percent->sum() = 100 and $.stake->forAll(s | s.percent > 0)",
                rare=f"$.funds->size() = 3 and $.stake->exists(s | s.percent = {ocl(first)})",
                follows="$.stake->notEmpty()", breach=assignment("stake1", "percent", 0))


def overriding(world: World, host: Class) -> Rule:
    vehicle = world.add_class("Vehicle", 0)
    van, bike = world.add_class("Van", 2, vehicle), world.add_class("Bike", 1, vehicle)
    payload = world.dice.randint(800, 3500)
    world.store(van, "payload : Integer", [(payload,), (500,)])
    world.store(vehicle, "cargo : Integer", [(payload - 75,), (0,), (12,)])
    for owner, body in ((vehicle, "0"), (van, "self.payload - 75"), (bike, "20")):
        owner.operations.append(f"capacity() : Integer = {body}")
    world.associate("Fleet", f"{host.name}[0..1] role keeper Vehicle[*] role vehicles",
                    product(host.objects[:1], vehicle.objects), "composition")
    return Rule(vehicle, "$.cargo >= 0 and $.cargo <= $.capacity()",
                rare=f"$.keeper.isDefined() and $.cargo = {payload - 75}",
                follows="$.oclIsTypeOf(Bike) or $.oclAsType(Van).payload >= 75",
                breach=assignment("bike1", "cargo", 21))


def coverage(world: World, host: Class) -> Rule:
    skill, task = world.add_class("Skill", 4), world.add_class("Task", 2)
    hours = [world.dice.randint(40, 900) for _ in skill.objects]
    world.store(skill, "hours : Integer", [(each,) for each in hours])
    world.associate("Mastery", f"{host.name}[*] role masters Skill[*] role skills",
                    product(host.objects, skill.objects))
    world.associate("Need", "Task[*] role uses Skill[1..*] role needs",
                    [*product(["task1"], skill.objects[:3]), *product(["task2"], skill.objects[2:])])
    world.associate("Crew", f"Task[*] role tasks {host.name}[*] role crew", product(task.objects, host.objects))
    return Rule(task, "$.needs->forAll(s | s.hours >= 40 and $.crew->exists(c | c.skills->includes(s)))",
                rare=f"$.needs->size() = 3 and $.needs.hours->sum() = {sum(hours[:3])}", follows="$.crew->notEmpty()",
                breach=assignment("skill1", "hours", 39))


def itinerary(world: World, host: Class) -> Rule:
    leg = world.add_class("Leg", world.dice.randint(3, 4))
    minutes = sorted(world.dice.sample(range(300, 1400), len(leg.objects)))
    world.store(leg, "minute : Integer", [(each,) for each in minutes])
    world.associate("Route", f"{host.name}[1] role traveller Leg[0..4] role legs ordered",
                    product(host.objects[:1], leg.objects), "composition")
    return Rule(host, "$.legs->forAll(a, b | $.legs->indexOf(a) < $.legs->indexOf(b) implies a.minute < b.minute)",
                rare=f"$.legs->size() > 2 and $.legs->last().minute - $.legs->first().minute"
                     f" = {minutes[-1] - minutes[0]}",
                follows="$.legs->size() < 2 or $.legs->first().minute < $.legs->last().minute",
                breach=assignment("leg1", "minute", 1440))


def acyclic(world: World, host: Class) -> Rule:
    size = world.dice.randint(6, 8)
    module = world.add_class("Module", size)
    world.associate("Import", "Module[*] role clients Module[*] role imports",
                    [*pairwise(module.objects), ("module1", "module3")])
    world.associate("Upkeep", f"{host.name}[0..1] role maintainer Module[*] role modules",
                    [(host.objects[0], "module1")])
    return Rule(module, "$.imports->closure(m | m.imports)->excludes($)",
                rare=f"$.imports->closure(m | m.imports)->size() = {size - 1}",
                follows="$.imports->forAll(m | m.imports->excludes($))",
                breach=f"!insert ({module.objects[-1]}, module1) into Import")


LINK_MOTIFS = [crowd, chain, stakes, overriding, coverage, itinerary, acyclic]
