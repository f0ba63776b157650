import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Barrier

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from modeling.cache import Cache

MB = 1_000_000


@dataclass(eq=False)
class Heavy:
    values: np.ndarray


def heavy(_name):
    return Heavy(np.zeros(MB, np.uint8))


@pytest.mark.parametrize(
    "make",
    [
        lambda: pd.DataFrame(np.ones((125, 1000))).T,
        lambda: pd.Series(["x" * 992] * 1000),
        lambda: np.array([f"{n:950}" for n in range(1000)], object),
        lambda: sparse.csr_array(np.ones((83, 1000))),
        lambda: {"view": heavy("").values[:1]},
    ],
)
def test_a_megabyte_weighs_a_megabyte(make):
    cache = Cache(9 * MB)
    cache(make)()
    assert cache.size == pytest.approx(MB, rel=0.05)


def test_the_stalest_goes_whichever_function_made_it():
    cache = Cache(2.5 * MB)
    models, tables = cache(heavy), cache(heavy)
    first, second = models("a"), tables("b")
    assert models("a") is first
    models("c")
    assert models("a") is first
    assert tables("b") is not second


def test_answers_weigh_little_keep_their_model_fresh_and_go_with_it():
    cache = Cache(2.5 * MB)
    load, ask = cache(heavy), cache(lambda model, number: (model.values, number))
    model, other = weakref.ref(load("a")), weakref.ref(load("b"))
    for number in range(200):
        ask(model(), number)
    load("c")
    assert model() is not None
    assert other() is None
    load("d")
    gc.collect()
    assert model() is None


def test_one_too_large_is_kept_until_the_next():
    load = Cache(1000)(heavy)
    first = load("a")
    assert load("a") is first
    load("b")
    assert load("a") is not first


def test_what_stays_alive_never_passes_the_budget():
    cache, random, made = Cache(5.5 * MB, most=4), np.random.default_rng(0), weakref.WeakSet()

    def noted(*_):
        made.add(found := heavy(""))
        return found

    load, derive = cache(noted), cache(noted)
    for name, depth in random.integers(0, [8, 3], (300, 2)).tolist():
        found = load(name)
        for _ in range(depth):
            found = derive(found, int(random.integers(2)))
        del found
        assert cache.size <= cache.budget
        assert len(made) <= 5


def test_those_who_ask_together_share_one_call_and_errors_are_not_kept():
    calls, together = [], Barrier(4)

    @Cache(9 * MB)
    def load(name):
        calls.append(name)
        if len(calls) == 1:
            raise OSError
        return Heavy(np.random.default_rng(0).random(MB))

    with pytest.raises(OSError):
        load("a")
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(lambda _: (together.wait(), load("a"))[1], range(4)))
    assert len(found) == 1
    assert len(calls) == 2
