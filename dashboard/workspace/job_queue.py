"""Whose job goes next. People take turns, and long jobs leave a place free for a fit."""

from collections import Counter
from dataclasses import dataclass

from dashboard.workspace.contents import JobKind

LONG: tuple[JobKind, ...] = ("evaluate", "panel", "learn")  # each keeps several cores busy


@dataclass(frozen=True)
class Ticket:
    job: int  # rises with time
    user: str | None
    kind: JobKind
    in_turn: bool = False  # only once all earlier jobs have ended


class JobQueue:
    def __init__(self, at_once: int) -> None:
        self.at_once = at_once
        self.waiting: list[Ticket] = []
        self.started: list[Ticket] = []
        self._served: list[str | None] = []  # people, the last to start a job at the end

    def in_order(self) -> list[Ticket]:
        """Everyone's first job before anyone's second; then whoever was served longest ago."""
        had, places = Counter(ticket.user for ticket in self.started), {}
        for ticket in self.waiting:
            served = self._served.index(ticket.user) if ticket.user in self._served else -1
            places[ticket] = had[ticket.user], served, ticket.job
            had[ticket.user] += 1
        return sorted(places, key=places.__getitem__)

    def take(self) -> Ticket | None:
        """The next job that may start now, which then counts as started."""
        if ticket := next(filter(self._may_start, self.in_order()), None):
            self.waiting.remove(ticket)
            self.started.append(ticket)
            self._served = [*(user for user in self._served if user != ticket.user), ticket.user]
        return ticket

    def _may_start(self, ticket: Ticket) -> bool:
        long = sum(other.kind in LONG for other in self.started)
        earlier = any(other.job < ticket.job for other in (*self.started, *self.waiting))
        return not (
            len(self.started) >= self.at_once
            or (ticket.kind in LONG and long >= max(self.at_once - 1, 1))
            or (ticket.in_turn and earlier)
        )
