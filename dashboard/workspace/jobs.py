"""Long work: a row in the database, done by a process of its own so that it can be stopped."""

import subprocess
import sys
import threading
from dataclasses import dataclass
from typing import Literal

from dashboard.resources import PACKAGE
from dashboard.workspace.contents import JobKind
from dashboard.workspace.job_limits import JobLimits
from dashboard.workspace.store import Store

AT_ONCE = 2
CRASHED = (
    "The work stopped unexpectedly, perhaps for lack of memory. Close other programs and try "
    "again; the window that runs CROM3TOP may say more."
)

JobState = Literal["running", "done", "failed", "cancelled", "interrupted"]


@dataclass(frozen=True)
class Job:
    id: int
    project: str
    user: str | None
    kind: JobKind
    state: JobState
    stage: str
    share: float  # from 0 to 1
    message: str  # why it failed

    @property
    def running(self) -> bool:
        return self.state == "running"


def end_job(store: Store, job: int, state: JobState, message: str = "") -> None:
    """The first ending stands: a cancelled job is not then reported as crashed."""
    sql = "UPDATE jobs SET state = ?, message = ? WHERE id = ? AND state = 'running'"
    store.run(sql, state, message, job)


class Jobs:
    def __init__(self, store: Store, limits: JobLimits = JobLimits()) -> None:  # noqa: B008
        self._store = store
        self._slots = threading.Semaphore(AT_ONCE)
        self._watchers: dict[int, threading.Thread] = {}
        store.run("UPDATE jobs SET state = 'interrupted' WHERE state = 'running'")

    def latest(self, project: str, kind: JobKind) -> Job | None:
        sql = "SELECT * FROM jobs WHERE project = ? AND kind = ? ORDER BY id DESC LIMIT 1"
        return next((Job(**row) for row in self._store.run(sql, project, kind)), None)

    def start(
        self, project: str, kind: JobKind, user: str | None = None, in_turn: bool = False
    ) -> None:
        """Start a job, in place of any earlier one of its kind; `in_turn`, after those running."""
        before = list(self._watchers.copy().values()) if in_turn else []
        with self._store.transaction() as db:
            db.execute("DELETE FROM jobs WHERE project = ? AND kind = ?", [project, kind])
            sql = "INSERT INTO jobs (project, kind, user) VALUES (?, ?, ?) RETURNING id"
            [[job]] = db.execute(sql, [project, kind, user]).fetchall()
        self._watchers[job] = threading.Thread(target=self._watch, args=[job, before], daemon=True)
        self._watchers[job].start()

    def cancel(self, project: str, kind: JobKind) -> None:
        if job := self.latest(project, kind):
            end_job(self._store, job.id, "cancelled")

    def wait(self) -> None:
        """Return once every job has ended."""
        for watcher in self._watchers.copy().values():
            watcher.join()

    def close(self) -> None:
        for job in self._watchers.copy():
            end_job(self._store, job, "interrupted")
        self.wait()

    def _wanted(self, job: int) -> bool:
        return bool(self._store.run("SELECT 1 FROM jobs WHERE id = ? AND state = 'running'", job))

    def _watch(self, job: int, before: list[threading.Thread]) -> None:
        try:
            for watcher in before:
                watcher.join()
            with self._slots:
                if self._wanted(job):
                    self._run(job)
        finally:
            end_job(self._store, job, "failed", CRASHED)
            del self._watchers[job]

    def _run(self, job: int) -> None:
        home = str(self._store.home)
        command = [sys.executable, "-m", "dashboard.workspace.worker", home, str(job)]
        # Its own session keeps Ctrl+C from reaching it: `close` stops it, and records why.
        with subprocess.Popen(command, cwd=PACKAGE.parent, start_new_session=True) as process:
            while process.poll() is None:
                try:
                    process.wait(0.2)
                except subprocess.TimeoutExpired:
                    if not self._wanted(job):
                        process.kill()
