"""Runs USE's Model Validator on a problem. USE always exits with 0, so its answer is read from what it prints."""
import re

from problems import Problem, judge_classes, require
from timing import Output


def can_run(problem: Problem) -> bool:
    return (problem.folder / "bounds.properties").exists()


def write_commands(problem: Problem) -> list[str]:
    """Writes USE's shell commands beside the problem, where USE looks for the files. Returns USE's arguments."""
    # A team's pay does not fit into 8 bits.
    commands = [f"mv -config bitwidth := {12 if problem.family == 'payroll' else 8}"]
    if problem.family == "complete":
        commands += ["open -q partial.soil", "mv -config objExtraction := on"]
    search = "-scrollingAllCT -f terms.ct" if problem.classes else "-validate"
    # The Model Validator can deliver an object model that breaks an invariant.
    commands += [f"mv {search} bounds.properties", "check", "quit"]
    (problem.folder / "peer.cmd").write_text("\n".join(commands) + "\n", encoding="utf-8")
    return ["-nogui", "model.use", "peer.cmd"]


def judge(problem: Problem, output: Output) -> str:
    """Sums up the Model Validator's answer, if it is right."""
    text = output.out + output.err
    errors = re.findall(r"\b(?:ERROR|Error): (.*)", text)
    require(not errors, "".join(errors[:1])[:100])
    verdicts = re.findall(r"INFO: (?:TRIVIALLY_)?((?:UN)?SATISFIABLE)$", text, re.MULTILINE)
    require(verdicts, f"no verdict, exit code {output.code}")
    if problem.classes:
        return judge_classes(problem.classes, verdicts.count("SATISFIABLE"), verdicts[-1] == "UNSATISFIABLE")
    status: str = verdicts[-1].lower()
    require(problem.satisfiable == (status == "satisfiable"), f"wrongly {status}")
    if problem.satisfiable:
        require(", 0 failures." in text and "constraint violation" not in text, "an invalid object model")
    return status
