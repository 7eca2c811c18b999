"""Turns the families of a town into a register of persons: convert.py SOURCE.xmi TARGET.xmi"""

import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

NAMESPACES = {
    "xmlns:xmi": "http://www.omg.org/XMI",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xmlns:persons": "urn:specimen:persons",
}


class Person(NamedTuple):
    kind: str
    full_name: str


def person_of(member: Element, family: Element) -> Person:
    kind = "Female" if member.tag in ("mother", "daughters") else "Male"
    return Person(kind, f"{member.attrib['firstName']} {family.attrib['lastName']}")


def persons_of(town: Element) -> list[Person]:
    return [person_of(member, family) for family in town for member in family]


def convert(source: str, target: str, rule: Callable[[Element], Iterable[Person]] = persons_of) -> None:
    register = Element("persons:Register", {"xmi:version": "2.0", **NAMESPACES})
    for person in rule(ElementTree.parse(source).getroot()):
        attributes = {"xsi:type": f"persons:{person.kind}", "fullName": person.full_name}
        ElementTree.SubElement(register, "persons", attributes)
    ElementTree.indent(register)
    ElementTree.ElementTree(register).write(target, encoding="UTF-8", xml_declaration=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    convert(sys.argv[1], sys.argv[2])
