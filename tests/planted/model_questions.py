"""Planted questions about one class model: for find, complete, classify, analyze and mutate.

A `yes_` function has a witness against the "no" that it invites. For a `no_` function, "no" is the true answer.
"""
from collections.abc import Callable, Iterator

from link_motifs import LINK_MOTIFS, acyclic, chain, crowd
from trial import Json, Trial, Unconfirmed, undecided_if, wrong_if
from value_motifs import VALUE_MOTIFS
from world import Class, Rule, World, assignment, lines

Motif = Callable[[World, Class], Rule]
MOTIFS: list[Motif] = [*VALUE_MOTIFS, *LINK_MOTIFS]
OPERATORS = ["ROR", "LCR", "AOR", "UOI", "drop-conjunct"]


class Planting:
    """A world with a main rule and up to `most_others` more. Each invariant has its motif's name."""

    def __init__(self, trial: Trial, most_others: int, mains: list[Motif] = MOTIFS) -> None:
        self.trial, self.world = trial, World(trial.dice)
        mains = [each for each in mains if each.__name__ not in trial.left_out] or mains
        main = mains[trial.turn % len(mains)]
        others = [each for each in MOTIFS if each is not main and each.__name__ not in trial.left_out]
        motifs = [main, *trial.dice.sample(others, min(len(others), trial.dice.randint(0, most_others)))]
        self.rules = {each.__name__: each(self.world, trial.dice.choice(self.world.hosts)) for each in motifs}
        self.name, self.main = next(iter(self.rules.items()))
        trial.motifs += self.rules

    def write(self, *more: str, declarations: tuple[str, ...] = ()) -> None:
        invariants = [rule.invariant(name, rule.body) for name, rule in self.rules.items()]
        self.trial.write("model.use", self.world.model([*invariants, *more], declarations))

    def confirm(self, *violated: str) -> None:
        self.trial.confirm("witness.soil", self.world.witness(), *violated)
        self.trial.confirm_true("witness.soil", *(text for rule in self.rules.values() for text in (
            rule.over("exists", rule.rare), rule.over("forAll", rule.follows))))

    def full_name(self, name: str) -> str:
        return f"{self.rules.get(name, self.main).host.name}::{name}"

    def demands(self) -> list[str]:
        return [rule.demand(f"{name}Occurs", rule.rare) for name, rule in self.rules.items()]

    def sometimes_counts(self) -> list[str]:
        if self.trial.dice.random() >= 0.3:
            return []
        self.trial.write("counts.properties", self.world.counts())
        return ["--bounds", "counts.properties"]


def reaches(answer: object) -> Iterator[object]:
    """Each `forAnyNumber` in an answer, wherever it stands."""
    if isinstance(answer, dict):
        yield answer.get("forAnyNumber")
        answer = list(answer.values())
    if isinstance(answer, list):
        for part in answer:
            yield from reaches(part)


def expect_status(answer: Json, status: str) -> None:
    undecided_if(answer["status"] == "unknown", str(answer["undecided"]))
    wrong_if(answer["status"] != status, answer["status"])


def expect_refutation(answer: Json) -> None:
    expect_status(answer, "unsatisfiable")
    wrong_if(not answer["conflicts"], "unsatisfiable, but no conflict")


def yes_find(trial: Trial) -> None:
    planting = Planting(trial, 3)
    planting.write(*planting.demands())
    planting.confirm()
    answer = trial.ask("find", *planting.sometimes_counts())
    expect_status(answer, "satisfiable")
    empty = answer.get("unpopulated")
    wrong_if(empty and answer["unpopulatedIsProved"], f"{empty} are said to have to be empty")
    undecided_if(empty, f"{empty} are left empty")


def no_find(trial: Trial) -> None:
    planting = Planting(trial, 2)
    planting.write(planting.main.demand("denial", f"not ({planting.main.follows})"))
    planting.confirm(planting.full_name("denial"))
    bounds = planting.sometimes_counts()
    answer = trial.ask("find", *bounds)
    expect_refutation(answer)
    undecided_if(not bounds and False in reaches(answer), "proved within bounds that nobody gave")


def no_find_in_scope(trial: Trial) -> None:
    """These motifs need six objects of a class or more. So "no" is true of the scope, and must not claim more."""
    planting = Planting(trial, 1, [crowd, chain, acyclic])
    planting.write(*planting.demands())
    planting.confirm()
    answer = trial.ask("find", "--scope", "4")
    expect_refutation(answer)
    wrong_if(True in reaches(answer), "unsatisfiable for any number of objects")


def yes_complete(trial: Trial) -> None:
    planting = Planting(trial, 3)
    planting.write(*planting.demands()[:trial.dice.randint(0, 1)])
    planting.confirm()
    trial.write("partial.soil", planting.world.partial_witness())
    expect_status(trial.ask("complete", "--state", "partial.soil", *planting.sometimes_counts()), "satisfiable")


def no_complete(trial: Trial) -> None:
    planting = Planting(trial, 2)
    planting.write()
    trial.confirm("spoilt.soil", planting.world.witness(planting.main.breach), planting.full_name(planting.name))
    expect_refutation(trial.ask("complete", "--state", "spoilt.soil"))


def classify(trial: Trial, planting: Planting, terms: list[str]) -> Json:
    """Every term is true of the witness."""
    planting.write()
    planting.confirm()
    trial.write("terms.ct", lines(f"[term{n}] {term}" for n, term in enumerate(terms, 1)))
    answer = trial.ask("classify", "--terms", "terms.ct", *planting.sometimes_counts())
    is_found = ["true"] * len(terms) in [each["values"] for each in answer["classes"]]
    wrong_if(answer["status"] == "unsatisfiable", "unsatisfiable")
    wrong_if(any(set(each) <= {"true", None} for each in answer["impossible"]), "the witness's class cannot occur")
    wrong_if(answer["exhaustive"] and not is_found, "exhaustive without the witness's class")
    undecided_if(not answer["exhaustive"], "not exhaustive")
    return answer


def yes_classify(trial: Trial) -> None:
    planting = Planting(trial, 2)
    classify(trial, planting, [rule.over("exists", rule.rare) for rule in planting.rules.values()][:2])


def no_classify(trial: Trial) -> None:
    planting = Planting(trial, 1)
    answer = classify(trial, planting, [planting.main.over("forAll", planting.main.follows)])
    wrong_if(len(answer["classes"]) > 1, "a class in which a consequence of the model fails")


def findings(answer: Json) -> set[tuple[str, str]]:
    return {(each["kind"], each["name"]) for each in answer["findings"] if each["kind"] != "undefined"}


def yes_analyze(trial: Trial) -> None:
    """All classes and associations live, and each invariant is violated alone, so it is neither vacuous nor implied."""
    planting = Planting(trial, 1)
    world, main = planting.world, planting.main
    world.store(main.host, "audited : Boolean", [(True,)] * len(main.host.objects))
    planting.write(main.invariant("audit", f"({main.rare}) implies $.audited"))
    planting.confirm()
    for name, rule in planting.rules.items():
        trial.confirm(f"{name}.soil", world.witness(rule.breach), planting.full_name(name))
    trial.confirm("audit.soil", world.witness(*(assignment(each, "audited", False) for each in main.host.objects)),
                  planting.full_name("audit"))
    answer = trial.ask("analyze", "--implies", f"not {main.over('exists', main.rare)}")
    wrong_if(findings(answer), f"false findings: {sorted(findings(answer))}")
    follows = answer["implications"][0]["follows"] if answer["implications"] else None
    wrong_if(follows, "a property follows that the witness refutes")
    undecided_if(follows is None, "--implies")
    left = [(each["kind"], each["name"]) for each in answer["open"] if each["kind"] != "undefined"]
    undecided_if(left or answer["undecided"], f"left open: {left}")


def no_analyze(trial: Trial) -> None:
    planting = Planting(trial, 1)
    main = planting.main
    planting.world.store(main.host, "audited : Boolean", [(True,)] * len(main.host.objects))
    haunting = f"association Haunting between Ghost[*] role ghosts {main.host.name}[1] role haunt end"
    planting.write(main.invariant("corollary", main.follows),
                   main.invariant("idle", f"(not ({main.follows})) implies $.audited"),
                   f"context Ghost inv haunted: not ({main.follows.replace('$', 'self.haunt')})",
                   declarations=("class Ghost end", haunting))
    planting.confirm()
    answer = trial.ask("analyze", "--implies", main.over("forAll", main.follows))
    found = findings(answer)
    dead = {("dead-class", "Ghost"), ("dead-association", "Haunting")}
    false = {each for each in found if each[0] not in ("vacuous", "redundant")} - dead
    wrong_if(false, f"false findings: {sorted(false)}")
    missed = {*dead, ("vacuous", planting.full_name("idle")), ("redundant", planting.full_name("corollary"))} - found
    left = {each["name"] for each in answer["open"]}
    wrong_if(not answer["undecided"] and any(name not in left for _, name in missed), f"missed: {sorted(missed)}")
    undecided_if(missed, f"left open: {sorted(missed)}")
    follows = answer["implications"][0]["follows"]
    undecided_if(follows is None, "--implies")
    wrong_if(not follows, "a counterexample to a consequence of the model")
    undecided_if(False in reaches(answer), "proved within bounds that nobody gave")


def mutants(trial: Trial, operators: str) -> list[Json]:
    # The empty object model kills nothing, so the solver has to decide every mutant.
    trial.write("suite/empty.soil", "-- expect: valid\n")
    return list(trial.ask("mutate", "--tests", "suite", "--operators", operators)["mutants"])


def edited(text: str, mutant: Json) -> str:
    line, column = map(int, mutant["location"].split(":")[-2:])
    start = sum(map(len, text.splitlines(keepends=True)[:line - 1])) + column - 1
    if not text.startswith(mutant["previous"], start):
        raise Unconfirmed(f"{mutant['previous']!r} is not at {mutant['location']}")
    return str(text[:start] + mutant["new"] + text[start + len(mutant["previous"]):])


def yes_mutate(trial: Trial) -> None:
    """No mutant is equivalent that a suite kills which Specimen has not seen."""
    planting = Planting(trial, 0)
    world, main = planting.world, planting.main
    planting.write(main.invariant("ordinary", f"not ({main.rare})"))
    rare, own = planting.full_name("ordinary"), planting.full_name(planting.name)
    trial.confirm("hidden/witness.soil", world.witness(f"-- expect: violates {rare}"), rare)
    # The breach may or may not leave the rare values in place.
    violated = sorted({own, *trial.violations("hidden/spoilt.soil", world.witness(main.breach))})
    expectation = f"-- expect: violates {', '.join(violated)}"
    trial.confirm("hidden/spoilt.soil", world.witness(main.breach, expectation), *violated)
    judged = mutants(trial, ",".join(["drop-conjunct", trial.dice.choice(OPERATORS)]))
    for mutant in judged:
        if mutant["status"] == "equivalent":
            trial.write("mutant.use", edited((trial.folder / "model.use").read_text(encoding="utf-8"), mutant))
            wrong_if(trial.consult("test", "mutant.use", "hidden")["failed"],
                     f"a hidden test kills an equivalent mutant: {mutant['previous']} to {mutant['new']}")
    left = sum(each["status"] == "undecided" for each in judged)
    undecided_if(left, f"{left} of {len(judged)} mutants")


def no_mutate(trial: Trial) -> None:
    """Leaving out a conjunct that the others imply changes nothing."""
    planting = Planting(trial, 0)
    main = planting.main
    # The conditional keeps the consequence in one piece, and marks it.
    spare = f"if {main.follows} then true else false endif"
    trial.write("model.use", planting.world.model([main.invariant(planting.name, f"{main.body} and {spare}")]))
    planting.confirm()
    statuses = [each["status"] for each in mutants(trial, "drop-conjunct")
                if main.on_self(spare) in each["previous"] and "then true else false" not in each["new"]]
    if len(statuses) != 1:
        raise Unconfirmed(f"{len(statuses)} mutants leave the consequence out")
    undecided_if(statuses == ["undecided"], "the equivalent mutant")
    wrong_if(statuses != ["equivalent"], f"the equivalent mutant has {statuses[0]}")
