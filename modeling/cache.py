"""One memory of recent results for the whole process, bounded by their size.

A result's size includes its arguments, but not what an earlier result already holds: an answer
weighs little beside its model. It *needs* that earlier result instead, keeps it fresh, and is
forgotten with it, so that nothing keeps a forgotten model alive.
"""

import gc
import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from threading import Lock
from types import FunctionType, ModuleType, NoneType
from typing import Any, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import psutil

MOST_RESULTS = 64  # of one function, however small
LARGE = 2**13  # bytes; smaller parts are counted again by each result that has them
PLAIN, SHARED = (str, float, int, NoneType), (type, ModuleType, FunctionType)

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(eq=False)
class _Entry:
    shelf: "OrderedDict[Hashable, _Entry]"  # its function's results, the stalest first
    key: Hashable
    value: Any
    size: int = 0
    parts: list[object] = field(default_factory=list)  # the large ones that it was first to hold
    needs: set["_Entry"] = field(default_factory=set)


class Cache:
    def __init__(self, budget: float, most: int = MOST_RESULTS) -> None:
        self.budget, self.most, self.size = budget, most, 0
        self._entries: OrderedDict[_Entry, None] = OrderedDict()  # the stalest first
        self._holders: dict[int, _Entry] = {}  # by the id of a part
        self._lock = Lock()

    def __call__(self, function: Callable[P, T]) -> Callable[P, T]:
        """As `lru_cache`, and those who ask for the same thing together share one call."""
        shelf: OrderedDict[Hashable, _Entry] = OrderedDict()
        turns: WeakValueDictionary[Hashable, Lock] = WeakValueDictionary()

        @wraps(function)
        def remembering(*args: P.args, **named: P.kwargs) -> T:
            key = args, tuple(named.items())
            with self._lock:
                turn = turns.setdefault(key, Lock())
            with turn:
                with self._lock:
                    if entry := shelf.get(key):
                        self._refresh(entry)
                        return entry.value
                value = function(*args, **named)
                with self._lock:
                    self._add(_Entry(shelf, key, value))
                return value

        return remembering

    def _add(self, entry: _Entry) -> None:
        entry.size = self._weigh((entry.key, entry.value), entry, set())
        self._holders |= {id(part): entry for part in entry.parts}
        entry.shelf[entry.key], self._entries[entry] = entry, None
        self.size += entry.size
        self._refresh(entry)
        if len(entry.shelf) > self.most:
            self._forget(next(iter(entry.shelf.values())))
        # What is in use stays even if it is too large, or every page would read it again.
        while self.size > self.budget and entry in self._entries:
            if (stalest := next(iter(self._entries))) is entry:
                break
            self._forget(stalest)

    def _refresh(self, entry: _Entry) -> None:
        self._entries.move_to_end(entry)
        entry.shelf.move_to_end(entry.key)
        for needed in entry.needs:
            if needed.shelf is not entry.shelf:  # or each refit would keep all before it
                self._refresh(needed)

    def _forget(self, entry: _Entry) -> None:
        for other in [other for other in self._entries if entry in other.needs]:
            if other in self._entries:
                self._forget(other)
        del self._entries[entry], entry.shelf[entry.key]
        for part in entry.parts:
            del self._holders[id(part)]
        self.size -= entry.size

    def _weigh(self, thing: object, entry: _Entry, seen: set[int]) -> int:
        """The bytes that only `entry` holds. Notes its parts and needs on the way."""
        if isinstance(thing, PLAIN):
            return sys.getsizeof(thing)
        if id(thing) in seen or isinstance(thing, SHARED):
            return 0
        seen.add(id(thing))
        if holder := self._holders.get(id(thing)):
            entry.needs.add(holder)
            return 0
        if isinstance(thing, np.ndarray):
            inside = [thing.base] if isinstance(thing.base, np.ndarray) else []
            size = 0 if inside else thing.nbytes
            inside += thing.ravel().tolist() if thing.dtype.kind == "O" else []
        else:
            inside, size = gc.get_referents(thing), 0 if _of_pandas(thing) else sys.getsizeof(thing)
        for part in inside:
            size += self._weigh(part, entry, seen)
        if size >= LARGE:
            entry.parts.append(thing)
        return size


def _of_pandas(thing: object) -> bool:
    """pandas would add up its columns, slowly, and they are counted as arrays anyway."""
    return str(type(thing).__module__).startswith("pandas")


bounded = Cache(psutil.virtual_memory().total / 4)
