"""What would mislead a fit, said before fitting, each with its remedy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.analysis import odd_samples
from modeling.analysis.confounding import Confounding, among_categories, among_numbers
from modeling.analysis.overview import thinned
from modeling.header import column_key
from modeling.inference.discrete import HOST, OUTCOME
from modeling.learning.folds import FEWEST_GROUPS, FOLDS, can_calibrate
from modeling.learning.pipeline import FEWEST_SUBJECTS
from modeling.learning.training import Training
from modeling.study.coding import MOST_STATES, UNSTATED, Sheet, numbered
from modeling.study.outcomes import unify_spellings
from modeling.study.preparation import AS_READ, Preparation, prepare
from modeling.study.study import Study
from modeling.wording import count, examples

CONFOUNDED, DUPLICATE, OUTLIER = "confounded", "duplicate", "outlier"
TOO_FEW, CONTROLS = "too-few", "controls"

PROCESSING = r"(.+_)?(batch|plate|run|lane|site|cent(er|re)|cohort|experiment)(_id|_number)?"
TRAITS = r"sex|gender|age"
SHARED = r"holdout_group|(cage|litter|donor|family|household)(_id|_number)?"
UNINFECTED = r"\b(controls?|ctrl|mock|sham|na[iï]ve|healthy|(un|non|not) ?infected)\b"


@dataclass(frozen=True)
class Caution:
    kind: str  # one of the five above
    text: str
    samples: tuple[str, ...] = ()  # those to look at, where it is about particular ones


def cautions(study: Study, preparation: Preparation = AS_READ) -> list[Caution]:
    """For a joined study that is not yet prepared. Choices that `fit` would refuse raise here."""
    prepared = prepare(thinned(study), preparation)
    training = Training.of(prepared, (), preparation)
    sheet, samples = training.sheet, prepared.samples.loc[list(training.samples)]
    unfit = list(_too_few_to_fit(sheet))
    found = [*unfit, *([] if preparation.controls else _controls(prepared))]
    for host, rows in enumerate(training.hosts):
        own = sheet.of_host(host)
        about_host = [
            *([] if unfit else _too_few_to_check(own, sheet, prepared.labels)),
            *_confounded(own, samples.iloc[rows], prepared.labels, preparation.adjust),
            *_odd_samples(training, rows),
        ]
        name = f"{sheet.states[HOST][host]}: " * (len(training.hosts) > 1)
        found += [Caution(c.kind, name + c.text, c.samples) for c in about_host]
    return found


def _too_few_to_fit(sheet: Sheet) -> Iterator[Caution]:
    states, counts = sheet.states[OUTCOME], sheet.count(sheet.subjects)
    if len(states) > 1 and counts.min() >= FEWEST_SUBJECTS:
        return
    tallies = (f"{n} {state}" for state, n in zip(states, counts, strict=True))
    has = "no outcomes" if states == (UNSTATED,) else examples(tallies, MOST_STATES)
    yield Caution(
        TOO_FEW,
        f"Fitting needs two or more outcomes, with at least {FEWEST_SUBJECTS} subjects in each, "
        f"and this study has {has}. Check the outcome column, or add subjects.",
    )


def _too_few_to_check(sheet: Sheet, whole: Sheet, words: dict[str, str]) -> Iterator[Caution]:
    counts = sheet.count(sheet.groups)
    if (counts >= FOLDS).sum() >= 2 and whole.count(whole.groups).min() >= FOLDS:
        return  # a further outcome that is rare in this host is learned from the others
    unit = "subject" if (counts == sheet.count(sheet.subjects)).all() else "holdout group"
    small = examples(
        f"{words.get(state, state)} has {count(n, unit)}"
        for state, n in zip(sheet.states[OUTCOME], counts, strict=True)
        if 0 < n < FOLDS
    )
    if not can_calibrate(sheet):
        yield Caution(
            TOO_FEW,
            f"Too few {unit}s to check the model's answers{f' ({small})' if small else ''}: that "
            f"takes {FEWEST_GROUPS} in each of two outcomes. Add {unit}s before relying on them.",
        )
    elif small:
        yield Caution(
            TOO_FEW,
            f"Few {unit}s: {small}. One unusual {unit} can then decide the accuracy and the key "
            f"molecules. Treat the results as leads, or add {unit}s (at least {FOLDS} an outcome).",
        )


def _controls(study: Study) -> Iterator[Caution]:
    outcomes = study.column(OUTCOME)
    for state in outcomes.dropna().unique():
        word = study.labels.get(state, state)
        if re.search(UNINFECTED, column_key(word).replace("_", " ")):
            yield Caution(
                CONTROLS,
                f"The outcome '{word}' looks like uninfected controls. Compared with them, the "
                "model learns infection rather than tolerance. If they were not infected, mark "
                "them as controls, to be left out or used as the baseline.",
                tuple(outcomes.index[outcomes == state]),
            )


def _confounded(
    sheet: Sheet, samples: pd.DataFrame, words: dict[str, str], adjusted: tuple[str, ...]
) -> Iterator[Caution]:
    states = np.array([words.get(state, state) for state in sheet.states[OUTCOME]])
    who = pd.DataFrame({"subject": sheet.subjects, "outcome": states[sheet.codes[OUTCOME]]})
    for name, column in samples.items():
        key = column_key(str(name))
        if name not in adjusted and not re.fullmatch(f"{PROCESSING}|{TRAITS}|{SHARED}", key):
            continue
        shared = bool(re.fullmatch(SHARED, key))
        if shared and name != "holdout_group" and _held_out_together(column, sheet):
            continue
        text = unify_spellings(column.dropna().astype(str)).reindex(column.index)
        numbers = pd.to_numeric(text.str.replace(",", "."), errors="coerce")
        named = shared or re.fullmatch(PROCESSING, key)
        measured = not named and numbers.count() == text.count() and numbers.nunique() > 2
        table = who.assign(value=(numbers if measured else text).to_numpy())[sheet.labelled]
        if found := (among_numbers if measured else among_categories)(table.dropna()):
            yield Caution(CONFOUNDED, _confounding_text(str(name), found, shared, name in adjusted))


def _held_out_together(column: pd.Series, sheet: Sheet) -> bool:
    return bool(pd.Series(sheet.groups).groupby(numbered(column)).nunique().max() == 1)


def _confounding_text(name: str, found: Confounding, shared: bool, adjusted: bool) -> str:
    how = "is completely confounded" if found.complete else "is partly confounded"
    fact = f"The outcome {how} with '{name}' ({found.detail})."
    if name == "holdout_group":
        return (
            f"{fact} Whole groups are held out, so the accuracy is fair, but the evidence is only "
            "as strong as the number of groups. Add groups rather than subjects to strengthen it."
        )
    if shared:
        return (
            f"{fact} The model could score well by recognising the {name}. Use that column as "
            "the holdout group, so that each is held out whole."
        )
    if found.complete:
        return (
            f"{fact} No analysis can tell the two apart, and adjusting for it would remove the "
            f"outcome too: whatever the model finds may be due to '{name}'. Add samples in which "
            f"the outcomes share a value of '{name}'."
        )
    if adjusted:
        return (
            f"{fact} It is adjusted for, which can also take away part of the real difference. "
            "Confirm the results in a subset where the outcomes are balanced."
        )
    return (
        f"{fact} Differences due to '{name}' could pass for the outcome. Adjust for it, or fit a "
        "subset where the outcomes are balanced."
    )


def _odd_samples(training: Training, host_rows: np.ndarray) -> Iterator[Caution]:
    for layer, columns in training.molecules.by_layer.items():
        scaled = training.scaled[host_rows, columns[0] : columns[-1] + 1]
        seen = ~np.isnan(scaled)
        rows, scaled = host_rows[seen.any(axis=1)], scaled[seen.any(axis=1)][:, seen.any(axis=0)]
        if len(rows) < 2:
            continue
        names, subjects = np.array(training.samples)[rows], training.sheet.subjects[rows]
        apart = odd_samples.distances(scaled)
        if sets := odd_samples.duplicates(apart, subjects, scaled.shape[1]):
            listed = examples((" = ".join(names[found[:4]]) for found in sets), 4)
            yield Caution(
                DUPLICATE,
                f"In {layer}, some samples are identical or nearly so: {listed}. A sample that "
                "counts twice makes the model look more accurate than it is. Remove the copies, "
                "or give replicates of one person or animal the same subject.",
                tuple(names[np.concatenate(sets)].tolist()),
            )
        if len(far := odd_samples.outliers(apart, subjects)):
            yield Caution(
                OUTLIER,
                f"In {layer}, far from all other samples: {examples(names[far], 6)}. "
                "A failed or mislabelled sample can bend the modules. "
                "Check the laboratory's records, and remove a sample only if it is faulty.",
                tuple(names[far].tolist()),
            )
