#!/usr/bin/env python3
"""Loads the SQL that Specimen writes into SQLite and into PostgreSQL, and compares it with the CSV and JSON Lines.

The PostgreSQL server is the test's own. It lives in a temporary folder, and listens only on a Unix socket there.
"""

import contextlib
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

PROGRAM = os.path.abspath(sys.argv.pop(1))
HERE = Path(__file__).resolve().parent
# Tells a run that hangs from one that ends. It measures nothing.
PATIENCE_SECONDS = 300
TEXTS = ["", " ", "it's", "''", 'a "b"', "a,b;c", "back\\slash\\", "\\.", "\\q", ":name", "$$", "-- no comment", "/* x",
         "'); DROP TABLE \"Note\"; --", "a\n.quit\ngo\n/\n;\nb", "a\r\nb\r.\r", "\r\n" * 2000, "=1+1", "+1", "-1", "@a",
         "\t=1", "'=1", " =1", "NULL", "007", "1e3", "Zoë 日本語 😀"]
Row = dict[str, Any]


def run(*words: str | Path, **options: Any) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(words, capture_output=True, timeout=PATIENCE_SECONDS, check=False, **options)


def output_of(*words: str | Path, **options: Any) -> str:
    done = run(*words, **options)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.decode() + done.stdout.decode())
    return done.stdout.decode()


class Sqlite:
    def __init__(self, folder: Path) -> None:
        self.file = folder / "test.db"

    def execute(self, sql: bytes) -> str:
        return output_of("sqlite3", "-bail", "-json", "-init", os.devnull, "-cmd", "PRAGMA foreign_keys = ON",
                         self.file, input=sql)

    def clear(self) -> None:
        self.file.unlink(missing_ok=True)

    def rows(self, query: str) -> list[Row]:
        return list(json.loads(self.execute(f"{query};".encode()) or "[]", parse_float=Decimal))


class Postgres:
    def __init__(self, programs: Path, folder: Path) -> None:
        self.client: list[str | Path] = [programs / "psql", "--no-psqlrc", "--quiet", "--tuples-only", "--no-align",
                                         "--set=ON_ERROR_STOP=1", "--host", folder, "--username=tester", "postgres"]

    def execute(self, sql: bytes) -> str:
        return output_of(*self.client, input=sql, env={})

    def clear(self) -> None:
        self.execute(b"DROP SCHEMA public CASCADE; CREATE SCHEMA public;")

    def rows(self, query: str) -> list[Row]:
        found = self.execute(f"SELECT coalesce(json_agg(r), '[]') FROM ({query}) r;".encode())
        return list(json.loads(found, parse_float=Decimal))


@contextlib.contextmanager
def postgres_server() -> Iterator[Postgres]:
    programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3])).parent
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        # No setting of the user's may lead to another server.
        options: dict[str, Any] = {"cwd": folder, "env": {}}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options |= {"user": "nobody", "group": "nogroup", "extra_groups": []}
        output_of(programs / "initdb", "--no-sync", "--auth=trust", "--username=tester", "--encoding=UTF8",
                  "--no-locale", "data", **options)
        control: list[str | Path] = [programs / "pg_ctl", "--pgdata=data", "--wait", f"--timeout={PATIENCE_SECONDS}"]
        try:
            output_of(*control, "--log=log", "-o", f"-F -c listen_addresses='' -c timezone=UTC -k {folder}", "start",
                      **options)
            yield Postgres(programs, folder)
        finally:
            run(*control, "--mode=immediate", "stop", **options)


def ocl_string(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\r", "\\r").replace("\n", "\\n") + "'"


def json_lines(path: Path) -> list[Row]:
    return [json.loads(line, parse_float=Decimal) for line in path.read_bytes().splitlines()]


class Loading(unittest.TestCase):
    postgres: Postgres

    @classmethod
    def setUpClass(cls) -> None:
        cls.postgres = cls.enterClassContext(postgres_server())

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(contextlib.chdir(self.folder))
        self.sqlite = Sqlite(self.folder)
        self.databases: list[Sqlite | Postgres] = [self.sqlite, self.postgres]

    def load(self, *words: str | Path) -> str:
        """Loads the result into both databases, compares the numbers of rows, and gives the warnings."""
        done = run(PROGRAM, *words, "--out", "out", "--format", "sql,csv,jsonl")
        self.assertEqual(done.returncode, 0, done.stderr + done.stdout)
        counts = {}
        for path in Path("out/model1").glob("*.csv"):
            with path.open(newline="", encoding="utf-8") as file:
                counts[path.stem] = len(list(csv.DictReader(file, strict=True)))
            self.assertEqual(len(json_lines(path.with_suffix(".jsonl"))), counts[path.stem])
        self.assertGreater(sum(counts.values()), 0)
        query = " UNION ALL ".join(f"SELECT '{table}' AS name, count(*) AS n FROM \"{table}\"" for table in counts)
        for database in self.databases:
            database.clear()
            database.execute(Path("out/model1.sql").read_bytes())
            self.assertEqual({row["name"]: row["n"] for row in database.rows(query)}, counts)
        return done.stderr.decode()

    def load_awkward(self, more: str = "") -> str:
        Path("s.soil").write_text((HERE / "awkward.soil").read_text() + more, encoding="utf-8")
        return self.load("complete", HERE / "awkward.use", "--state", "s.soil")

    def test_text_stays_text(self) -> None:
        texts = {f"note{number}": text for number, text in enumerate(TEXTS)}
        self.load_awkward("".join(f"!new Note('{name}')\n!{name}.text := {ocl_string(text)}\n"
                                  for name, text in texts.items()))
        tables = [database.rows('SELECT * FROM "Note"') for database in self.databases]
        for rows in [*tables, json_lines(Path("out/model1/Note.jsonl"))]:
            self.assertEqual({row["id"]: row["text"] for row in rows if row["id"] in texts}, texts)
        with open("out/model1/Note.csv", newline="", encoding="utf-8") as file:
            self.assertEqual([cell for row in csv.reader(file) for cell in row
                              if cell.lstrip(" ").startswith(tuple("=+-@\t\r"))], [])

    def test_numbers_are_exact_or_warned_of(self) -> None:
        warnings = self.load_awkward()
        for database in self.databases:
            self.assertEqual(database.rows('SELECT small, large FROM "Figure" ORDER BY small'),
                             [{"small": -2**63, "large": "123456789012345678901234567890"},
                              {"small": 2**63 - 1, "large": "1"}])
        self.assertEqual(self.postgres.rows('SELECT ratio FROM "Figure" ORDER BY small'),
                         [{"ratio": Decimal("-0.3333333333333333")}, {"ratio": Decimal("0.1234567890123456789012345")}])
        self.assertEqual(json_lines(Path("out/model1/Figure.jsonl"))[0]["large"], 123456789012345678901234567890)
        self.assertIs(json_lines(Path("out/model1/Person.jsonl"))[0]["active"], True)
        for part in ["SQL has no fractions", "JSON has no fractions", "only 15 digits", "its type is TEXT"]:
            self.assertIn(part, warnings)

    def test_constraints_are_in_force(self) -> None:
        self.load_awkward()
        for change in ["UPDATE \"Order\" SET payer_id = 'x'", "UPDATE \"Team\" SET leader_id = 'nobody'",
                       "UPDATE \"Member\" SET team_id = 'nobody'", 'UPDATE "Member" SET team_id = NULL',
                       'UPDATE "Team" SET leader_id = NULL', "UPDATE \"Person\" SET mood = 'cross'",
                       "INSERT INTO \"Team\" (id, leader_id) VALUES ('blue', 'cy')",
                       "INSERT INTO \"Firm\" (id) VALUES ('unlisted')", 'INSERT INTO "Cites" SELECT * FROM "Cites"',
                       "UPDATE \"Files\" SET code = 'a', year = 1"]:
            for database in self.databases:
                with self.subTest(change), self.assertRaisesRegex(RuntimeError, "constraint"):
                    database.execute(f"{change};".encode())

    def test_cycles_across_many_batches(self) -> None:
        count = 600
        self.load_awkward("".join(
            f"!new Team('t{n}')\n!new Member('m{n}')\n!insert (t{n}, m{n}) into Employs\n"
            f"!insert (t{n}, m{n}) into Leads\n" for n in range(count)))
        for database in self.databases:
            self.assertEqual(database.rows('SELECT count(*) AS n FROM "Team" t JOIN "Member" m '
                                           "ON t.leader_id = m.id AND m.team_id = t.id"), [{"n": count + 1}])

    def test_data_that_breaks_an_invariant(self) -> None:
        Path("m.use").write_text("model M class A attributes n : Integer end\n"
                                 "constraints context A inv Key: A.allInstances->isUnique(n)")
        Path("m.properties").write_text("A_min = 3\nA_max = 3\nA_Key = negate\n")
        self.load("find", "m.use", "--bounds", "m.properties")
        self.assertEqual(run(PROGRAM, "check", "m.use", "--state", "out").returncode, 1)

    def test_ecore_with_dates(self) -> None:
        self.load("complete", HERE / "diary.ecore", "--state", HERE / "diary.xmi")
        self.assertEqual(self.postgres.rows('SELECT max("when") AS t FROM "Entry"'),
                         [{"t": "2024-03-01T08:30:00+00:00"}])
        self.assertEqual(self.sqlite.rows('SELECT max(datetime("when")) AS t FROM "Entry"'),
                         [{"t": "2024-03-01 08:30:00"}])


if __name__ == "__main__":
    unittest.main()
