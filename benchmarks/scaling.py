"""Every feature from Python and from the command line, on simulated studies of four sizes.

Ten times the molecules or the samples should cost at most about twelve times as much.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import modeling
from dashboard.report import Findings, render
from modeling.simulation.planted import plant
from modeling.study import write_study
from modeling.workers import process_pool

SIZES = {  # molecules, samples
    "tiny": (30, 16),
    "usual": (3000, 80),
    "10x molecules": (30_000, 80),
    "10x samples": (3000, 800),
}
COMMANDS = (
    "--help",
    "read study/transcriptome.csv.gz",
    "fit study -o model",
    "query model G1=high",
    "predict model study",
    "rank model",
    "knockout model",
    "report model -o report.html",
    "modules study",
    "learn-network study --bootstrap 0",
    "panel study",
    "evaluate study",
)


def write_simulated(folder: Path, molecules: int, samples: int) -> None:
    truth = plant(molecules, modules=min(25, molecules // 10), edges=molecules, seed=5)
    write_study(modeling.simulate(truth, samples, 5).study, folder / "study")


def in_python(folder: Path) -> dict[str, float]:
    seconds: dict[str, float] = {}

    def timed(name: str, work: Callable[[], object]) -> object:
        start = time.perf_counter()
        result = work()
        seconds[f"Python: {name} (s)"] = time.perf_counter() - start
        return result

    study = timed("read_study", lambda: modeling.read_study(folder / "study"))
    timed("fit", lambda: modeling.fit(study))
    model = timed("load_model", lambda: modeling.load_model(folder / "model"))
    timed("query", lambda: model.query({"G1": "high"}).intervals)
    timed("measure_next", lambda: model.query({"G1": "low"}).measure_next())
    timed("predict", lambda: model.predict(study))
    timed("rank", model.rank)
    timed("screen", model.screen)
    timed("report", lambda: render(Findings("", model)))
    return seconds


def on_command_line(folder: Path, command: str) -> dict[str, float]:
    """The memory is that of the largest process, and never less than this one's imports."""
    program = [sys.executable, "-c", "from dashboard.cli import main; main()", *command.split()]
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(program, cwd=folder, stdout=quiet, stderr=quiet)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit(f"crom3top {command} failed.")
    name, unit = command.split()[0], 1e9 if sys.platform == "darwin" else 1e6
    return {f"{name} (s)": time.perf_counter() - start, f"{name} (GB)": usage.ru_maxrss / unit}


def main(wanted: list[str]) -> None:
    table: dict[str, dict[str, float]] = {}
    for size, (molecules, samples) in SIZES.items():
        # A command's peak memory starts from this process's, so large work is done in another.
        with TemporaryDirectory() as name, process_pool() as pool:
            pool.submit(write_simulated, Path(name), molecules, samples).result()
            own = table[size] = {}
            for command in COMMANDS:
                if not wanted or command.split()[0] in ("fit", *wanted):
                    own |= on_command_line(Path(name), command)
            own |= pool.submit(in_python, Path(name)).result()
    measured = pd.DataFrame(table)
    worst = measured.iloc[:, -2:].max(axis=1) / measured["usual"]
    print(measured.assign(worst_ratio=worst).round(2).to_csv(index_label="feature"))


if __name__ == "__main__":
    main(sys.argv[1:])
