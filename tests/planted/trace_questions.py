"""Planted questions for simulate: a vault whose calls take particular arguments, and a known run of it."""
import random
from dataclasses import dataclass
from fractions import Fraction

from trial import Json, Trial, undecided_if, wrong_if
from world import Value, assignment, lines, ocl


@dataclass(frozen=True)
class Machine:
    """One operation `turn(key)`, which changes the attribute `held` of the same type."""
    kind: str
    start: Value
    guard: str
    update: str
    keys: list[Value]  # the known run
    goal: str  # true after that run, and not before
    always: str  # true after any run


def deposits(dice: random.Random) -> Machine:
    unit, keys = dice.randint(101, 997), [dice.randint(2000, 9000) for _ in range(2)]
    return Machine("Integer", 0, f"key > 0 and key.mod({unit}) = 0", "self.held + 2 * key", [unit * n for n in keys],
                   f"self.held div {unit} = {2 * sum(keys)}", "self.held.mod(2) = 0")


def squared(dice: random.Random) -> Machine:
    key = dice.randint(40, 3000)
    return Machine("Integer", 1, "key > 1", "self.held + key * key", [key], f"self.held = {1 + key * key}",
                   "self.held >= 1")


def fees(dice: random.Random) -> Machine:
    amount = Fraction(dice.randint(1001, 99999), 100)
    return Machine("Real", 0, "key > 0 and key < 1000", "self.held + key * 0.97", [Fraction(999), amount],
                   f"self.held = {ocl((999 + amount) * Fraction(97, 100))}", "self.held >= 0")


def spelled(dice: random.Random) -> Machine:
    parts = ["".join(dice.choices("abcdefgh", k=3)) for _ in range(2)]
    return Machine("String", ">", "key.size() = 3", "self.held + key", [*parts], f"self.held = '>{''.join(parts)}'",
                   "self.held.size() <> 3")


def doubling(dice: random.Random) -> Machine:
    """Each key must exceed all that is held, so the run soon leaves any range that the literals suggest."""
    held, keys = dice.randint(2, 9), list[Value]()
    start = held
    for _ in range(3):
        keys.append(held * 50 + 1)
        held += held * 50 + 1
    return Machine("Integer", start, "key = self.held * 50 + 1", "self.held + key", keys,
                   f"self.held div 51 div 51 div 51 = {held // 51 ** 3}", "self.held > 0")


MACHINES = [deposits, squared, fees, spelled, doubling]


def plant(trial: Trial, invariant: str) -> Machine:
    """`invariant` may name {goal} and {always}. Confirms the run, which may break it in its last state only."""
    motif = MACHINES[trial.turn % len(MACHINES)]
    trial.motifs.append(motif.__name__)
    machine = motif(trial.dice)
    trial.write("model.use", lines([
        "model Planted", "class Vault", "attributes", f"  held : {machine.kind}", "operations",
        f"  turn(key : {machine.kind}) begin self.held := {machine.update} end", f"    pre fits: {machine.guard}",
        "end", "constraints", f"context Vault inv safe: {invariant.format(goal=machine.goal, always=machine.always)}"]))
    script = ["!new Vault('vault')", assignment("vault", "held", machine.start)]
    for step, key in enumerate(machine.keys):
        trial.confirm(f"step{step}.soil", lines(script))
        script.append(f"!vault.turn({ocl(key)})")
    trial.confirm("last.soil", lines(script), *["Vault::safe"] * ("{goal}" in invariant))
    trial.confirm_true("last.soil", of_vault(machine.goal), of_vault(machine.always))
    return machine


def of_vault(text: str) -> str:
    return text.replace("self", "vault")


def search(trial: Trial, machine: Machine, *question: str) -> Json:
    steps = len(machine.keys) + trial.dice.randint(0, 1)
    return trial.ask("simulate", "--state", "step0.soil", "--steps", str(steps), *question)


def expect_trace(answer: Json, machine: Machine, kind: str) -> None:
    wrong_if(answer["status"] == "none", "no trace")
    traces = [each for each in answer["traces"] if each["kind"] == kind]
    undecided_if(not traces and answer["undecided"], str(answer["undecided"]))
    wrong_if(not traces, f"no trace to a {kind}")
    wrong_if(traces[0]["shortest"] and traces[0]["length"] > len(machine.keys), "no shorter trace")


def expect_none(answer: Json) -> None:
    wrong_if(answer["traces"], "a trace that cannot exist")
    undecided_if(answer["status"] != "none", str(answer["undecided"]))
    undecided_if(answer.get("restrictions"), f"only within bounds that nobody gave: {answer.get('restrictions')}")


def yes_reach(trial: Trial) -> None:
    machine = plant(trial, "{always}")
    expect_trace(search(trial, machine, "--reach", of_vault(machine.goal)), machine, "target")


def yes_violation(trial: Trial) -> None:
    machine = plant(trial, "not ({goal})")
    expect_trace(search(trial, machine, "--verify"), machine, "violation")


def no_reach(trial: Trial) -> None:
    machine = plant(trial, "true")
    expect_none(search(trial, machine, "--reach", f"not ({of_vault(machine.always)})"))


def no_violation(trial: Trial) -> None:
    expect_none(search(trial, plant(trial, "{always}"), "--verify"))
