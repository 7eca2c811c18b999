"""Three ways to get convert.py wrong: faulty.py daughters|namesakes|surnames SOURCE.xmi TARGET.xmi"""

import sys
from xml.etree.ElementTree import Element

from convert import Person, convert, person_of, persons_of


def daughters(town: Element) -> list[Person]:
    """Takes only mothers for women."""
    return [
        person_of(member, family)._replace(kind="Female" if member.tag == "mother" else "Male")
        for family in town
        for member in family
    ]


def namesakes(town: Element) -> list[Person]:
    """Keeps persons by their names, so that one replaces another."""
    return list({person.full_name: person for person in persons_of(town)}.values())


def surnames(town: Element) -> list[Person]:
    """Gives everybody the last name of the first family."""
    return [person_of(member, town[0]) for family in town for member in family]


if __name__ == "__main__":
    faults = {fault.__name__: fault for fault in (daughters, namesakes, surnames)}
    if len(sys.argv) != 4 or sys.argv[1] not in faults:
        sys.exit(__doc__)
    convert(sys.argv[2], sys.argv[3], faults[sys.argv[1]])
