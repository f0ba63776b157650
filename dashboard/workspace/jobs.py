"""Long work: a row in the database, done by a process of its own so that it can be stopped."""

import logging
import sqlite3
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from dashboard.workspace.contents import JobKind
from dashboard.workspace.job_limits import JobLimits
from dashboard.workspace.job_process import CRASHED, supervise
from dashboard.workspace.job_queue import JobQueue, Ticket
from dashboard.workspace.store import Store
from modeling import InputError

UNWRITABLE = (sqlite3.Error, InputError)  # as when the disk is full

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


def is_wanted(store: Store, job: int) -> bool:
    return bool(store.run("SELECT 1 FROM jobs WHERE id = ? AND state = 'running'", job))


class Jobs:
    """A job that waits for its turn is "running" too, with a stage that says so."""

    def __init__(self, store: Store, limits: JobLimits = JobLimits()) -> None:  # noqa: B008
        self._store, self._limits = store, limits
        self._queue = JobQueue(limits.most_jobs)
        self._changed = threading.Condition()  # guards the queue
        self._closed = threading.Event()
        self._interrupt()

    def latest(self, project: str, kind: JobKind) -> Job | None:
        sql = "SELECT * FROM jobs WHERE project = ? AND kind = ? ORDER BY id DESC LIMIT 1"
        return next((Job(**row) for row in self._store.run(sql, project, kind)), None)

    def start(
        self, project: str, kind: JobKind, user: str | None = None, in_turn: bool = False
    ) -> None:
        """Queue a job, in place of any earlier one of its kind; `in_turn`, after all before it."""
        with self._store.transaction() as db:
            db.execute("DELETE FROM jobs WHERE project = ? AND kind = ?", [project, kind])
            sql = "INSERT INTO jobs (project, kind, user) VALUES (?, ?, ?) RETURNING id"
            [[job]] = db.execute(sql, [project, kind, user]).fetchall()
        with self._changed:
            self._queue.waiting.append(Ticket(job, user, kind, in_turn))
            self._advance()

    def cancel(self, project: str, kind: JobKind) -> None:
        if job := self.latest(project, kind):
            end_job(self._store, job.id, "cancelled")
            self._advance()

    def wait(self) -> None:
        """Return once every job has ended."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._queue.started or self._queue.waiting))

    def close(self) -> None:
        self._closed.set()
        self._interrupt()
        self._advance()
        self.wait()

    def _interrupt(self) -> None:
        with suppress(*UNWRITABLE):
            self._store.run("UPDATE jobs SET state = 'interrupted' WHERE state = 'running'")

    def _wanted(self, ticket: Ticket) -> bool:
        return not self._closed.is_set() and is_wanted(self._store, ticket.job)

    def _advance(self) -> None:
        """Start what may start, and tell the rest where they stand."""
        with self._changed, suppress(*UNWRITABLE):
            self._changed.notify_all()
            queue, sql = self._queue, "UPDATE jobs SET stage = ? WHERE id = ?"
            queue.waiting = [ticket for ticket in queue.waiting if self._wanted(ticket)]
            while ticket := queue.take():
                with suppress(*UNWRITABLE):
                    self._store.run(sql, "Starting", ticket.job)
                threading.Thread(target=self._run, args=[ticket], daemon=True).start()
            for ahead, ticket in enumerate(queue.in_order(), len(queue.started)):
                stage = f"Waiting to start: {ahead} {'job is' if ahead == 1 else 'jobs are'} ahead"
                self._store.run(sql, stage, ticket.job)

    def _run(self, ticket: Ticket) -> None:
        why = CRASHED
        try:
            why = supervise(
                self._store.home, ticket.job, self._limits, lambda: self._wanted(ticket)
            )
        finally:
            self._fail(ticket, why)
            with self._changed:
                self._queue.started.remove(ticket)
                self._advance()

    def _fail(self, ticket: Ticket, why: str) -> None:
        """Unless it has ended. On a full disk, keep trying: it must not seem to run for ever."""
        while True:
            with suppress(*UNWRITABLE):
                if self._wanted(ticket):
                    end_job(self._store, ticket.job, "failed", why)
                    logging.getLogger(__name__).warning("A job (%s) failed. %s", ticket.kind, why)
                return
            if self._closed.wait(1):
                return
