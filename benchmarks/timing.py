"""Measures the wall time and peak memory of a whole process."""
import contextlib
import os
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SECONDS_FOR_REPEATS = 5


@dataclass(frozen=True)
class Output:
    code: int
    out: str
    err: str


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float = 0
    answer: str = ""
    fault: str = ""  # why the run does not count
    timed_out: bool = False


class WrongAnswer(Exception):
    pass


Judge = Callable[[Output], str]  # sums up a right answer, and raises WrongAnswer for any other


def stop(process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def run_once(command: list[str], folder: Path, limit: float, judge: Judge) -> Measurement:
    with tempfile.TemporaryDirectory() as scratch:
        out, err, memory = (Path(scratch, name) for name in ("out", "err", "memory"))
        with out.open("wb") as out_file, err.open("wb") as err_file:
            start = time.perf_counter()
            # GNU time stands between, since a child of Python would report Python's peak memory as its own.
            process = subprocess.Popen(["time", "--quiet", "--format=%M", f"--output={memory}", *command], cwd=folder,
                                       stdin=subprocess.DEVNULL, stdout=out_file, stderr=err_file,
                                       start_new_session=True)
            # wait(timeout) polls, which would blur the short runs.
            timer = threading.Timer(limit, stop, [process])
            timer.start()
            try:
                code = process.wait()
                seconds = time.perf_counter() - start
            finally:
                timer.cancel()
                if process.returncode is None:
                    stop(process)
        if seconds >= limit:
            return Measurement(limit, fault=f"no answer in {limit:g} s", timed_out=True)
        megabytes = int(memory.read_text()) / 1024
        try:
            answer = judge(Output(code, out.read_text("utf-8", "replace"), err.read_text("utf-8", "replace")))
        except WrongAnswer as wrong:
            return Measurement(seconds, megabytes, fault=str(wrong))
        return Measurement(seconds, megabytes, answer)


def measure(command: list[str], folder: Path, limit: float, repeats: int, judge: Judge) -> Measurement:
    """The median time and the highest peak of the runs, or the first run that fails."""
    runs: list[Measurement] = []
    while len(runs) < repeats and sum(run.seconds for run in runs) < SECONDS_FOR_REPEATS:
        runs.append(run_once(command, folder, limit, judge))
        if runs[-1].fault:
            return runs[-1]
    return Measurement(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs),
                       runs[0].answer)
