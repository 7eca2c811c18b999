"""The object scripts and traces that the benchmarks give, line by line."""
import random
from collections.abc import Iterator


def create(name: str, kind: str, /, **values: object) -> list[str]:
    return [f"!create {name} : {kind}", *(f"!set {name}.{key} := {value}" for key, value in values.items())]


def chairs_and_writers(n: int) -> tuple[list[list[int]], list[list[int]]]:
    """Which of 2n people chair each of n volumes, and which write each of 3n papers."""
    rng, people = random.Random(n), 2 * n
    return ([rng.sample(range(people), 2) for _ in range(n)],
            [sorted({i % people, rng.randrange(people)}) for i in range(3 * n)])


def catalogue(n: int, names: list[dict[str, str]]) -> Iterator[str]:
    """n volumes, 3n papers, and 2n scholars with the attributes `names`."""
    chairs, writers = chairs_and_writers(n)
    for i, name in enumerate(names):
        yield from create(f"s{i}", "Scholar", **name)
    for i, people in enumerate(chairs):
        yield from create(f"v{i}", "Volume", title=f"'t{i + 1}'", heldIn=1, printedIn=2)
        yield from (f"!insert (v{i}, s{person}) into Chairing" for person in people)
    for i, people in enumerate(writers):
        yield from create(f"a{i}", "Paper", title=f"'t{n + i + 1}'", venue=f"'t{i % n + 1}'",
                          length="Length::full" if i % 2 else "Length::short")
        yield from (f"!insert (a{i}, s{person}) into Writing" for person in people)


def site(n: int) -> Iterator[str]:
    """What the catalogue of size n becomes."""
    chairs, writers = chairs_and_writers(n)
    for i in range(2 * n):
        yield from create(f"s{i}", "Profile", displayName=f"'p{i + 1}'")
    for i, people in enumerate(chairs):
        yield from create(f"v{i}", "Page", heading=f"'t{i + 1}'")
        yield from (f"!insert (v{i}, s{person}) into Contact" for person in people)
    for i, people in enumerate(writers):
        yield from create(f"a{i}", "Listing", caption=f"'t{n + i + 1}'", featured="true" if i % 2 else "false")
        yield f"!insert (v{i % n}, a{i}) into Contents"
        yield from (f"!insert (a{i}, s{person}) into Credit" for person in people)


def members(family: int) -> list[tuple[str, str]]:
    """The roles and first names in a family of four. Every other one has no mother, and a second daughter."""
    roles = ("father", "daughters" if family % 2 else "mother", "sons", "daughters")
    return [(role, f"First{(4 * family + place) % 49}") for place, role in enumerate(roles)]


def families(n: int) -> Iterator[str]:
    for i in range(n):
        yield from create(f"f{i}", "Family", lastName=f"'Last{i}'")
        for place, (role, name) in enumerate(members(i)):
            yield from create(f"m{i}_{place}", "Member", firstName=f"'{name}'")
            yield f"!insert (f{i}, m{i}_{place}) into {role.capitalize()}"


def persons(n: int) -> Iterator[str]:
    """What n families become."""
    for i in range(n):
        for place, (role, name) in enumerate(members(i)):
            kind = "Male" if role in ("father", "sons") else "Female"
            yield from create(f"p{i}_{place}", kind, fullName=f"'{name} Last{i}'")


def town(n: int) -> Iterator[str]:
    """The n families as XMI."""
    yield '<families:Town xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:families="urn:specimen:families">'
    for i in range(n):
        yield f'  <families lastName="Last{i}">'
        yield from (f'    <{role} firstName="{name}"/>' for role, name in members(i))
        yield "  </families>"
    yield "</families:Town>"


def library(n: int) -> Iterator[str]:
    """A valid state of the lending model with 5n objects. Of a work's three items, the last stays in."""
    for i in range(n):
        yield from create(f"r{i}", "Reader", name=f"'r{i + 1}'")
        yield from create(f"w{i}", "Work", title=f"'w{i + 1}'")
        for item in range(3 * i, 3 * i + 3):
            yield from create(f"m{item}", "Item", shelfMark=f"'m{item + 1}'")
            yield f"!insert (w{i}, m{item}) into Edition"
        yield f"!insert (r{i}, m{3 * i}) into Loan"
        if i > 0:
            yield f"!insert (r{i - 1}, m{3 * i + 1}) into Loan"


def museum(n: int) -> Iterator[str]:
    """XMI with at least n objects: rooms of eight works, and an artist for each room. Half the references are paths."""
    rooms = range(-(-n // 10))
    yield '<museum:Museum xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI"'
    yield '    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:museum="urn:specimen:museum">'
    for room in rooms:
        yield '  <rooms capacity="8" light="dim">'
        for work in range(8):
            artist = (room + work) % len(rooms)
            kind, reference = ("Drawing", f"artist{artist}") if work % 2 else ("Sculpture", f"//@artists.{artist}")
            yield f'    <works xsi:type="museum:{kind}" title="work {room}.{work}" artist="{reference}"/>'
        yield "  </rooms>"
    yield from (f'  <artists name="artist{artist}"/>' for artist in rooms)
    yield "</museum:Museum>"


def balancer_trace(steps: int) -> Iterator[str]:
    """One request after another, each served while another server is down. It states all that a trace can."""
    yield "specimen trace 1"
    for step in range(steps):
        yield from [
            ["fireable arrive, stop", "fire arrive(size = 2)",
             "  backlog = 2", "  Request1 in waiting (size = 2, server = null)"],
            ["fireable arrive, dispatch, stop", "fire dispatch(r = Request1, s = s1)",
             "  backlog = 0", "  s1 in up (load = 2)", "  Request1 in running (server = s1)"],
            ["fireable arrive, finish, stop", "fire stop(s = s2)", "  s2 in down"],
            ["fireable arrive, finish, restart, stop", "fire finish(r = Request1)",
             f"  served = {step // 5 + 1}", "  s1 in up (load = 0)", "  Request1 gone"],
            ["fireable arrive, restart, stop", "fire restart(s = s2)", "  s2 in up"],
        ][step % 5]
