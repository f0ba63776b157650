"""Slowing down the guessing of passwords."""

import threading
import time
from collections.abc import Callable

from dashboard.workspace.accounts import Accounts, User, folded
from modeling.errors import InputError

MINUTES = 5
# One address cannot use up a name's allowance, so it cannot lock that person out elsewhere.
FAILURES = {"name at address": 5, "name": 15, "address": 20, "name in its own browser": 5}


class TooManyAttemptsError(InputError):
    """The password was not looked at."""


class Throttle:
    def __init__(self, accounts: Accounts, clock: Callable[[], float] = time.monotonic) -> None:
        self._accounts, self._clock = accounts, clock
        self._failures: list[tuple[float, set[tuple[str, ...]]]] = []
        self._lock = threading.Lock()

    def verify(self, name: str, password: str, address: str, known: bool = False) -> User | None:
        """A browser `known` to have signed in by this name is spared everyone else's failures."""
        name = folded(name)
        keys: set[tuple[str, ...]] = (
            {("name in its own browser", name)}
            if known
            else {("name at address", name, address), ("name", name), ("address", address)}
        )
        attempt = (now := self._clock(), keys)
        with self._lock:
            self._failures = [past for past in self._failures if past[0] > now - 60 * MINUTES]
            for key in keys:
                if sum(key in past for _, past in self._failures) >= FAILURES[key[0]]:
                    raise TooManyAttemptsError(
                        f"Too many wrong passwords. Wait {MINUTES} minutes, then try again."
                    )
            self._failures.append(attempt)  # beforehand, or guesses sent together would all pass
        if user := self._accounts.verify(name, password):
            with self._lock:
                self._failures = [past for past in self._failures if past is not attempt]
        return user
