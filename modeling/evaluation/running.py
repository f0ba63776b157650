"""From a study to its evaluation."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.evaluation import PERMUTATIONS, REPEATS
from modeling.evaluation.design import Design, design_of
from modeling.evaluation.fold import edges_for
from modeling.evaluation.methods import Method, methods_for
from modeling.evaluation.permutation import Shuffled, try_labels
from modeling.evaluation.result import PRODUCT, Evaluation
from modeling.evaluation.splits import splits
from modeling.fitting import known_structure
from modeling.inference.discrete import OUTCOME
from modeling.learning.engine import Settings
from modeling.progress import Progress, silent
from modeling.study import Study
from modeling.study.preparation import AS_READ, Preparation
from modeling.wording import examples
from modeling.workers import Task, run_all


def evaluate(
    study: Study | Sequence[Study],
    *,
    group: str | None = None,
    repeats: int = REPEATS,
    permutations: int = PERMUTATIONS,
    methods: Sequence[str] | None = None,
    structure: str = "b3",
    modules: int | None = None,
    clinical: Sequence[str] = (),
    static: bool = False,
    target_host: str | None = None,
    moves: Mapping[str, str] | None = None,
    preparation: Preparation = AS_READ,
    seed: int = 0,
    progress: Progress = silent,
    executor: Executor | None = None,
) -> Evaluation:
    """Cross-validate `fit` with these options, beside other methods on the same folds.

    Each value of the column `group` is held out whole: by default `holdout_group`, or else each
    subject. `methods` names the rows wanted beside `crom3top`; by default, all that apply. Folds
    run on `executor`, or in turn, with the same results.
    """
    structure = known_structure(structure)
    if repeats < 1 or permutations < 0:
        raise InputError("An evaluation takes one repeat or more, and no permutations or more.")
    options = tuple(clinical), static, target_host, dict(moves or {}), preparation
    progress("Preparing the data and the network", 0.01)
    design = design_of(study, Settings(structure, modules, seed, *options), group)
    training, sheet = design.training, design.training.sheet
    own_edges = edges_for(design.edges, training, design.settings)
    chosen = _chosen(methods_for(training, own_edges, design.settings, design.timed), methods)
    groups = design.groups[design.rows]
    dealt = splits(replace(sheet, groups=groups), design.unit, repeats, seed)
    folds = [(r, f, held) for r, own in enumerate(dealt, 1) for f, held in enumerate(own, 1)]
    tasks: list[Task] = [partial(_call, design, held, chosen) for *_, held in folds]
    if permutations:
        shuffled = Shuffled.of(training, groups, permutations, seed)
        edges = edges_for(own_edges, shuffled.training, design.settings)
        refit = partial(try_labels, shuffled.training, edges, design.settings, shuffled.labels)
        tasks += [partial(refit, held) for held in shuffled.folds]
    waiting_for = partial(_report, progress, len(folds), len(tasks))
    results = run_all(tasks, waiting_for, executor, threads=1)
    called, tried = results[: len(folds)], results[len(folds) :]
    failed = {name: why for own in called for name, why in own.items() if isinstance(why, str)}
    kept = {name: method for name, method in chosen.items() if name not in failed}
    calls = [
        own[name].assign(method=name, repeat=repeat, fold=fold)
        for name in kept
        for (repeat, fold, _), own in zip(folds, called, strict=True)
    ]
    return Evaluation(
        design.study.name,
        sheet.states[OUTCOME],
        design.study.labels,
        design.unit,
        pd.DataFrame(
            [(name, m.label, m.kind) for name, m in kept.items()], None, ["method", "label", "kind"]
        ),
        pd.concat(calls).sort_index(kind="stable", ignore_index=True),
        shuffled.result(tried) if permutations else None,
        not all(design.can_calibrate_without(held) for *_, held in folds),
        (
            *design.describe(len(dealt[0]), len(dealt)),
            *(f"“{chosen[name].label}” could not be run. {why}" for name, why in failed.items()),
        ),
    )


def _chosen(methods: dict[str, Method], names: Sequence[str] | None) -> dict[str, Method]:
    if unknown := [name for name in names or () if name not in methods]:
        raise InputError(
            f"There is no method '{unknown[0]}' for this study. Choose among "
            f"{examples(methods, len(methods))}."
        )
    return {name: m for name, m in methods.items() if names is None or name in (PRODUCT, *names)}


def _call(
    design: Design, held: np.ndarray, methods: dict[str, Method]
) -> dict[str, pd.DataFrame | str]:
    """Each method's calls on one fold, or why it could not make any."""
    fold, truth = design.fold(held), design.truth(held)
    columns = [f"p_{state}" for state in fold.states]
    called: dict[str, pd.DataFrame | str] = {}
    once = cache(lambda calls: calls(fold))
    for name, method in methods.items():
        try:
            given = pd.DataFrame(once(method.calls), fold.test.samples.index, columns)
            called[name] = truth.join(given, on="sample")
        except InputError as error:
            if name == PRODUCT:
                raise InputError(f"With one fold held out by {design.unit}: {error}") from error
            called[name] = str(error)
    return called


def _report(progress: Progress, folds: int, tasks: int, done: int) -> None:
    stage = f"Calling held-out subjects ({done + 1} of {folds})"
    if done >= folds:
        stage = f"Shuffling outcomes ({done + 1 - folds} of {tasks - folds})"
    progress(stage, 0.02 + 0.95 * done / tasks)
