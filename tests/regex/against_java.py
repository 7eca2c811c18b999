#!/usr/bin/env python3
"""Compares `matches`, `replaceAll` and `split` on random patterns with Java 17.

Usage: against_java.py SPECIMEN [CASES [SEED]]
"""

import json
import random
import subprocess
import sys
from pathlib import Path

CHARACTERS = "aabbAB01_ -]&^.\n\réÉ٣\u0301\u2028ſKk+"
ESCAPES = r"""\d \D \w \W \s \S \h \v \. \- \] \\ \n \r \x41 \x{e9} \u00e9 \0141 \cJ \Qa.]\E \pL \PL \p{Lu}
    \p{Alpha} \p{Lower} \p{Punct} \P{Upper} \p{IsAlphabetic} \p{IsLatin} \p{InBasicLatin} \p{javaLowerCase}
    \p{IsPunct} \p{gc=Nd} \p{alpha} \p{Letter} \y""".split()
ASSERTIONS = r"^ $ \A \z \Z \b \B \G \1 \2 \k<n> (?i) (?iu) (?-i) (?m) (?s) (?d) (?U) (?x) ) } {2} #".split()
OPENERS = "( ( (?: (?<n> (?= (?! (?> (?i:".split()
QUANTIFIERS = "* + ? *? +? ?? *+ ?+ {2} {1,} {0,2} {1,2}? {,2} **".split()
REPLACEMENTS = ["x", "<$0>", "$1", "$10", "${n}", r"\$\u0041", "$", "\\"]
BATCH = 100

Case = tuple[str, str, str]


def bracket(rng: random.Random, depth: int) -> str:
    def item() -> str:
        choices = [rng.choice(CHARACTERS.replace("&", "")), rng.choice(ESCAPES),
                   rng.choice(["a-z", "A-a", "0-9", "[:alpha:]"])]
        return rng.choice([*choices, bracket(rng, depth - 1)] if depth else choices)

    operands = ["".join(item() for _ in range(rng.randint(1, 3))) for _ in range(rng.choice([1, 1, 1, 2]))]
    return rng.choice(["[", "[", "[^"]) + "&&".join(operands) + "]"


def pattern(rng: random.Random, depth: int) -> str:
    def part() -> str:
        if rng.random() < 0.2:
            return rng.choice(ASSERTIONS)
        atoms = [rng.choice(CHARACTERS), rng.choice("ab."), rng.choice(ESCAPES), bracket(rng, 1)]
        if depth:
            atoms.append(rng.choice(OPENERS) + pattern(rng, depth - 1) + ")")
        return rng.choice(atoms) + (rng.choice(QUANTIFIERS) if rng.random() < 0.3 else "")

    return "|".join("".join(part() for _ in range(rng.randint(1, 3))) for _ in range(rng.choice([1, 1, 2])))


def literal(text: str) -> str:
    return "'" + "".join(each if each.isascii() and each.isalnum() else f"\\u{ord(each):04x}" for each in text) + "'"


def agreement(case: Case, answers: list[str]) -> str:
    """OCL that is true where Specimen gives Java's answers."""
    regex, text, replacement = map(literal, case)
    operations = [
        f"{text}.matches({regex}).toString()",
        f"{text}.replaceAll({regex}, {replacement})",
        f"{text}.split({regex})->iterate(part; whole : String = '' | whole + part + '/')",
    ]
    checks = [
        f"{operation}.oclIsInvalid()" if answer == "refused"
        else f"{operation} = {literal(bytes.fromhex(answer).decode())}"
        for operation, answer in zip(operations, answers)
    ]
    return f"let same = {' and '.join(checks)} in if same.oclIsInvalid() then 0 else if same then 1 else 0 endif endif"


def main(specimen: str, count: str = "2000", seed: str = "1") -> int:
    rng = random.Random(seed)
    cases = [(pattern(rng, 1), "".join(rng.choices(CHARACTERS, k=rng.randint(0, 6))), rng.choice(REPLACEMENTS))
             for _ in range(int(count))]
    lines = "".join(",".join(field.encode().hex() for field in case) + "\n" for case in cases)
    java = subprocess.run(["java", Path(__file__).with_name("Judge.java")],
                          input=lines, capture_output=True, text=True, check=True)
    judged = [(case, line.split(",")) for case, line in zip(cases, java.stdout.splitlines()) if "crashed" not in line]
    wrong = 0
    for first in range(0, len(judged), BATCH):
        batch = judged[first:first + BATCH]
        expression = "Sequence{" + ", ".join(f"({agreement(*each)})" for each in batch) + "}"
        ran = subprocess.run([specimen, "eval", "--dialect", "omg", "--json", "--expr", expression],
                             capture_output=True, text=True)
        if ran.returncode != 0:
            sys.exit(ran.stdout + ran.stderr)
        verdicts = [each for each in json.loads(ran.stdout)["value"] if each in "01"]
        for (case, answers), verdict in zip(batch, verdicts, strict=True):
            if verdict == "0":
                wrong += 1
                print(f"{case!a}: Java gives",
                      [each if each == "refused" else bytes.fromhex(each).decode() for each in answers])
    print(f"{wrong} of {len(judged)} differ from Java")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
