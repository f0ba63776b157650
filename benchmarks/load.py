"""People asking questions of one real server, once a second each, while it fits a model.

A question is what letting go of a slider sends: a request for the answer, and after a pause one
for the panels that explain it. The answer is timed from when it was due, so a backlog shows.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
import psutil
import requests

from dashboard.guard import CSRF_COOKIE, CSRF_HEADER
from dashboard.resources import resource
from dashboard.workspace import OWNER, Workspace
from dashboard.workspace.accounts import Accounts
from dashboard.workspace.store import Store

PASSWORD = "only for this benchmark"
PAUSE = 0.15  # seconds, as in ask.js
GOAL = 300  # milliseconds, for the 95th percentile
FIT_BUTTON = {"action": "start", "kind": "fit", "type": "job-button"}


class Browser:
    """One person's cookies, and the callbacks as Dash would send them."""

    def __init__(self, url: str, name: str) -> None:
        self.url, self.http = url, requests.Session()
        self.http.trust_env = False
        self.http.get(f"{url}/sign-in").raise_for_status()
        self.http.headers[CSRF_HEADER] = self.http.cookies[CSRF_COOKIE]
        self.http.post(f"{url}/sign-in", {"name": name, "password": PASSWORD}).raise_for_status()
        self.callbacks = self.http.get(f"{url}/_dash-dependencies").json()

    def fire(self, trigger: str | dict[str, str], value: Any, project: str) -> str:
        pattern = isinstance(trigger, dict)
        word = trigger["type"] if isinstance(trigger, dict) else trigger
        callback = next(c for c in self.callbacks if c["inputs"] and word in c["inputs"][0]["id"])
        first, *others = callback["inputs"]
        first = first | {"id": trigger, "value": value}
        named = json.dumps(trigger, separators=(",", ":")) if pattern else trigger
        outputs = [] if callback.get("no_output") else callback["output"].strip(".").split("...")
        body = {
            "output": callback["output"],
            "outputs": [dict(zip(("id", "property"), o.split("."), strict=True)) for o in outputs],
            "inputs": [[first] if pattern else first, *others],
            "state": [state | {"value": project} for state in callback["state"]],
            "changedPropIds": [f"{named}.{first['property']}"],
        }
        try:
            return self.http.post(f"{self.url}/_dash-update-component", json=body, timeout=60).text
        except requests.RequestException:
            return ""


def prepare(home: Path, study: Path, names: list[str]) -> tuple[list[str], pd.DataFrame]:
    """Three fitted projects that everyone may view, and the ranges of their leading molecules."""
    with closing(Workspace(home)) as workspace:
        accounts = Accounts(workspace.store)
        accounts.set_password(OWNER, "Owner", PASSWORD)
        users = [accounts.accept(accounts.invite(), name, PASSWORD) for name in names]
        first = workspace.create("Asked", OWNER)
        first.add_file(shutil.copytree(study, home / "upload"))
        first.start("fit")
        workspace.jobs.wait()
        model = workspace.open(first.id, OWNER).model()
        projects = [first, *(workspace.copy(first.id, OWNER) for _ in range(2))]
        for project in projects:
            for user in users:
                project.sharing().share(user.id, "viewer")
        leading = model.rank()["id"].head(100).tolist()
        return [project.id for project in projects], model.ranges(leading).set_axis(leading)


@contextmanager
def serving(home: Path) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-c", "from dashboard.cli import main; main()", "serve"]
    options = ["--port", "0", "--home", str(home), "--no-browser"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as process:
        try:
            link = next(line.strip() for line in process.stdout or () if "http://" in line)
            yield link.removesuffix("/sign-in"), psutil.Process(process.pid)
        finally:
            process.terminate()


def ask(
    browser: Browser, project: str, ranges: pd.DataFrame, seed: int, times: np.ndarray
) -> list[tuple[float, float, bool]]:
    """Milliseconds to the answer and to the panels, and whether both came, for each question."""
    rng, found = np.random.default_rng(seed), []
    for number, due in enumerate(times):
        if number % 20 == 0:  # now and then, other molecules
            chosen = ranges.sample(min(rng.integers(3, 9), len(ranges)), random_state=rng)
            ends = dict(zip(chosen.index, chosen[["low", "high"]].to_numpy(), strict=True))
        query = {f"e.{name}": f"{rng.uniform(*own):.4g}" for name, own in ends.items()}
        sent = {"query": query, "project": project, "number": number}
        time.sleep(max(due - time.monotonic(), 0))
        answer, answered = browser.fire("ask-sent", sent, project), time.monotonic()
        time.sleep(PAUSE)
        panels, explained = browser.fire("ask-settled", sent, project), time.monotonic()
        whole = '"ask-chance"' in answer and '"ask-add"' in panels
        found.append((1000 * (answered - due), 1000 * (explained - answered - PAUSE), whole))
    return found


def keep_fitting(
    owner: Browser, project: str, store: Store, server: psutil.Process, until: float
) -> pd.DataFrame:
    """Press Fit whenever the project has no job. Returns what was seen, five times a second."""
    seen, sql = [], "SELECT id, state FROM jobs WHERE project = ? ORDER BY id DESC LIMIT 1"
    while time.monotonic() < until:
        job, state = next(iter(store.run(sql, project)), (0, "none"))
        if state != "running":
            owner.fire(FIT_BUTTON, 1, project)
        seen.append((job, state, server.memory_info().rss / 1e6))
        time.sleep(0.2)
    return pd.DataFrame(seen, columns=["job", "state", "memory"])


@click.command(help=__doc__)
@click.option("--seconds", type=click.IntRange(5), default=600, show_default=True)
@click.option("--people", type=click.IntRange(1), default=20, show_default=True)
@click.option("--study", type=click.Path(exists=True), help="A folder; by default, influenza.")
def main(seconds: int, people: int, study: str | None) -> None:
    names = [f"Person {number}" for number in range(people)]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(people) as pool:
        home = Path(folder)
        projects, ranges = prepare(home, Path(study or resource("demo_data") / "influenza"), names)
        with serving(home) as (url, server):
            owner, *browsers = (Browser(url, name) for name in ("Owner", *names))
            own = [projects[number % len(projects)] for number in range(people)]
            for browser, project in zip(browsers, own, strict=True):  # as opening the page would
                ask(browser, project, ranges, people, np.zeros(1))
            start, used = time.monotonic(), sum(server.cpu_times()[:2])
            times = start + np.random.default_rng(0).random((people, 1)) + np.arange(seconds)
            asked = pool.map(ask, browsers, own, [ranges] * people, range(people), times)
            seen = keep_fitting(owner, projects[0], Store(home), server, start + seconds)
            found = np.concatenate(list(asked))
            used = sum(server.cpu_times()[:2]) - used
    errors = (found[:, 2] == 0).sum() + (seen["state"] == "failed").sum()
    median, slow = np.percentile(found[:, :2], [50, 95], axis=0)
    print(f"{len(found)} questions from {people} people, {errors} errors")
    for name, middle, high in zip(("Answer", "Panels"), median, slow, strict=True):
        print(f"{name}: median {middle:.0f} ms, 95th percentile {high:.0f} ms (goal {GOAL})")
    print(f"Server's CPU time: {1000 * used / len(found):.1f} ms a question")
    fitting, fits = (seen["state"] == "running").mean(), (seen["state"] == "done").sum()
    print(f"A fit was under way {fitting:.0%} of the time, and {fits} finished")
    tenths = (f"{part.max():.0f}" for part in np.array_split(seen["memory"].to_numpy(), 10))
    print(f"Server's memory in each tenth of the time (MB): {', '.join(tenths)}")
    sys.exit(bool(errors or slow.max() >= GOAL or fitting < 0.8))


if __name__ == "__main__":
    main()
