#!/usr/bin/python3
"""Write HTML reports, and click and key through them in Chromium.

    reports.py build/specimen

A test also fails if the console shows anything, or if a page asks for anything.
"""
import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from selenium.webdriver.common.keys import Keys

from chromium import Chromium

ROOT = Path(__file__).resolve().parents[2]
BIBLIOGRAPHY = ROOT / "models/bibliography"
AWKWARD = Path(__file__).resolve().parent / "awkward"
CURRENT_ROW = "tr[aria-current] td:first-child"


class Reports(unittest.TestCase):
    binary = ""
    page: Chromium

    @classmethod
    def setUpClass(cls) -> None:
        cls.page = Chromium()
        cls.addClassCleanup(cls.page.driver.quit)

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.report = self.folder / "report.html"

    def tearDown(self) -> None:
        self.assertEqual(self.page.complaints(), [])

    def show(self, folder: Path, command: str, typed: str = "") -> Any:
        """Opens the command's report, and returns its JSON result."""
        done = subprocess.run([self.binary, *command.split(), "--json", "--report", self.report], cwd=folder,
                              input=typed, capture_output=True, text=True, check=False)
        self.assertIn(done.returncode, (0, 1, 3), done.stderr)
        self.page.open(self.report)
        return json.loads(done.stdout)

    def test_a_faulty_page_is_noticed(self) -> None:
        self.report.write_text("<script>console.error('wrong')</script><img src='missing.png'>")
        self.page.open(self.report)
        complaints = "\n".join(self.page.complaints())
        self.assertIn("wrong", complaints)
        self.assertRegex(complaints, "asked for file:.*missing.png")

    def test_a_conflict_leads_to_its_source(self) -> None:
        result = self.show(BIBLIOGRAPHY, "validate revision1.use --section tight")
        page = self.page
        self.assertEqual(page.text("h1"), "1 fault.")
        self.assertEqual(page.texts("h2")[0], "Findings")
        conflict = result["findings"][0]["conflicts"][0]
        self.assertEqual(page.texts(".cause strong"), [cause["name"] for cause in conflict])
        self.assertIn("listing.page.heading = paper.title", page.texts(".source mark"))
        page.click(".cause .link", "publishing.properties")
        self.assertEqual(page.texts(".source .target mark"), ["Page_max = 2"])
        self.assertEqual(page.value("document.activeElement.className"), "code source")

    def test_an_ambiguity_shows_the_difference_in_any_scheme_and_width(self) -> None:
        self.show(BIBLIOGRAPHY, "validate revision2.use")
        page = self.page
        self.assertIn("page2", page.text(".finding.bad .node.differs"))
        background = "getComputedStyle(document.body).backgroundColor"
        light = page.value(background)
        page.open(self.report, width=360, scheme="dark")
        self.assertNotEqual(page.value(background), light)
        self.assertLessEqual(page.value("document.documentElement.scrollWidth"), 360)
        page.type("nav button", Keys.SPACE)
        self.assertEqual(page.value(background), light)

    def test_the_class_mapping_joins_what_the_result_does(self) -> None:
        mapping = self.show(BIBLIOGRAPHY, "validate --target-terms site.ct")["mapping"]
        page = self.page
        self.assertRegex(page.text("h1"), "^No fault")
        self.assertEqual(len(page.texts(".curves path")), sum(len(row["targets"]) for row in mapping["classes"]))
        page.type(".mapping [tabindex='0']", Keys.ARROW_DOWN)
        source = page.texts(".mapping tbody tr:nth-child(2) td")[:3]
        row = next(each for each in mapping["classes"] if each["source"] == source)
        self.assertCountEqual(page.texts(".mapping td.lit"), sum(row["targets"], source))
        page.click("#test-cases td", "case3")
        self.assertRegex(page.text("#test-cases .detail h3"), "^case3")
        self.assertIn("Page", page.text("#test-cases .node.added"))

    def test_many_classes_are_filtered_sorted_and_keyed_through(self) -> None:
        (self.folder / "m.use").write_text("model Grid class Cell attributes x : Integer y : Integer end")
        (self.folder / "b.properties").write_text("Integer_min = 1\nInteger_max = 23\n")
        (self.folder / "t.ct").write_text("[x] Cell.allInstances.x->sum()\n[y] Cell.allInstances.y->sum()\n")
        self.show(self.folder, "classify m.use --bounds b.properties --terms t.ct")
        page = self.page
        self.assertEqual(page.text("#classes .count"), "529 classes")
        page.type("tr[aria-current]", Keys.END)
        page.press(Keys.ARROW_UP)
        self.assertEqual(page.text(CURRENT_ROW), "528")
        self.assertLessEqual({"x = 23", "y = 22"}, set(page.texts(".detail svg text")))
        page.type("input[type=search]", "x=2")
        self.assertEqual(page.text("#classes .count"), "23 of 529 classes")
        page.type("#classes th:nth-child(3) .sorter", Keys.ENTER, Keys.ENTER)
        self.assertEqual(page.texts(".rows td:nth-child(3)"), [str(y) for y in range(23, 0, -1)])
        page.click("button", "Show all")
        self.assertEqual(len(page.texts(".gallery svg")), 12)
        page.type("select[aria-label='Filter by y']", "7")
        self.assertLessEqual({"x = 2", "y = 7"}, set(page.texts(".gallery svg text")))
        page.type("input[type=search]", " nothing")
        self.assertEqual(page.text(".empty"), "None of the classes matches.")

    def test_mutants_are_in_the_matrix_and_in_the_source(self) -> None:
        result = self.show(BIBLIOGRAPHY, "mutate catalogue.use --bounds catalogue.properties "
                                         "--tests ../../testcases/bibliography")
        page = self.page
        mutants = result["mutants"]
        survivors = [mutant for mutant in mutants if mutant["status"] == "survived"]
        self.assertEqual(page.text("h1"), f"Score: {result['score']:.3f}")
        self.assertEqual(page.value("document.querySelector('.kills').getAttribute('d')").count("M"),
                         sum(len(mutant["killedBy"]) for mutant in mutants))
        page.type("select[aria-label='Filter by status']", "survived")
        page.type(".matrix .scroller", Keys.END)
        self.assertIn(survivors[-1]["id"], page.text(CURRENT_ROW))
        self.assertEqual(page.text(".detail mark.inserted").split(), survivors[-1]["new"].split())
        page.click(".matrix .scroller svg")
        self.assertNotIn(survivors[-1]["id"], page.text(CURRENT_ROW))
        page.type(".matrix .scroller", Keys.HOME)
        page.click(".detail .link")
        self.assertTrue(page.texts(".source .target mark.bad"))
        page.type(".source .target .chips", Keys.ENTER)
        self.assertIn(survivors[0]["id"], page.text(".source .notes"))

    def test_a_trace_is_stepped_through(self) -> None:
        net = (ROOT / "models/load-balancer/balancer.net").read_text()
        (self.folder / "right.net").write_text(net)
        (self.folder / "faulty.net").write_text(net.replace("backlog - r.size", "backlog - 1"))
        calls = ["arrive(size = 2)", "dispatch(r = Request1, s = s1)", "stop(s = s1)", "finish(r = Request1)"]
        self.show(self.folder, "simulate right.net", "".join(f"fire {call}\n" for call in calls) + "save a.trace\n")
        page = self.page
        self.assertEqual(page.text("h1"), "4 steps: 1 refused, 0 violations.")
        self.assertEqual(page.texts(".steps code"), ["start", *calls])
        page.click(".trace button", "Next")
        self.assertIn("backlog = 2", page.texts(".state svg text"))
        self.assertIn("dispatch", page.text(".state .node.fireable"))
        page.type(".steps [aria-current]", Keys.ARROW_DOWN)
        page.press(Keys.ARROW_DOWN)
        self.assertEqual(page.text(".state mark"), "Idle")
        page.type(".trace input", Keys.END)
        self.assertIn("served = 1", page.texts(".state svg text"))

        coverage = self.show(self.folder, "test faulty.net .")["coverage"]
        self.assertEqual(page.text(".steps [aria-current] code"), calls[1])
        self.assertIn("backlog = waiting.size->sum() is false", page.text(".state .why"))
        self.assertEqual(page.texts(".coverage pre")[0].split(), coverage["transitions"]["missing"])

    def test_the_solvers_traces_are_shown(self) -> None:
        folder = ROOT / "models/load-balancer"
        page = self.page
        calls = self.show(folder, "simulate --reach served=1")["traces"][0]["calls"]
        self.assertEqual(page.texts(".finding .steps code"), ["start", *calls])
        self.assertIn("served = 1", page.texts(".state svg text"))
        traces = self.show(folder, "simulate --cover --criteria transitions")["traces"]
        self.assertEqual(page.texts(".coverage dd"), ["5 of 5"])
        self.assertEqual(page.texts("#traces .steps code"), ["start", *traces[0]["calls"]])

    def test_a_models_strings_stay_text(self) -> None:
        folder = self.folder / "<b>&amp;"
        shutil.copytree(AWKWARD, folder)
        page = self.page
        search = "model.use --bounds bounds.properties"
        classes = self.show(folder, f"classify {search} --terms terms.ct --out suite")["classes"]
        self.assertEqual(page.texts(".rows td:nth-child(2)"), [each["values"][0] for each in classes])
        self.assertEqual(page.texts(".source .line code"), (folder / "model.use").read_text().splitlines())
        page.click(".rows td", "alert")
        self.assertIn("</script>", page.text(".detail svg"))
        page.click(".detail button", "Script")
        self.assertIn("'</script><script>alert(1)</script>'", page.text(".detail pre"))
        self.show(folder, f"find {search} --section stuck")
        self.assertEqual(page.texts(".source mark"), ["text <> '<img src=x onerror=alert(1)>'"])
        self.assertIn("Note", page.text("#model .node.faulty"))
        shutil.copy(folder / "state.soil", folder / "suite/<i>.soil")
        for command in ("check model.use --state state.soil", "test ../<b>&amp;/model.use suite"):
            self.show(folder, command)
            self.assertIn("Note::plain", page.text(".finding"))
            self.assertEqual(page.texts("img, b, i"), [])
            self.assertEqual(len(page.texts("script")), 2)
        self.assertIn("<i>.soil", page.text(".finding h3"))
        self.assertEqual(page.driver.title, "Awkward: specimen test")

    def test_the_policy_lets_no_other_script_run(self) -> None:
        self.show(AWKWARD, "check model.use")
        self.report.write_text(self.report.read_text().replace("<body>", "<body><script>window.ran = 1</script>"))
        self.page.open(self.report)
        self.assertIsNone(self.page.value("window.ran"))
        self.assertIn("Content Security Policy", "\n".join(self.page.complaints()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    arguments, rest = parser.parse_known_args()
    Reports.binary = str(arguments.binary.resolve())
    unittest.main(argv=[sys.argv[0], *rest])


if __name__ == "__main__":
    main()
