"""The user's choices about what is fitted: which samples, on what scale, adjusted for what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.study.clinical import NEVER_EVIDENCE
from modeling.study.coding import UNSTATED, state_codes, states_of
from modeling.study.study import RESISTANT, SENSITIVE, TOLERANT, Study
from modeling.study.transforms import AS_GIVEN, KINDS, recognise
from modeling.wording import count, examples

LEFT_OUT, BASELINE, OWN_STATE = "left-out", "baseline", "own-state"
CONTROL_USES = (LEFT_OUT, BASELINE, OWN_STATE)
CONTROL = "control"


@dataclass(frozen=True)
class Preparation:
    """`subset` and `controls` map a column of the sample sheet to some of its values."""

    transforms: dict[str, str] = field(default_factory=dict)  # LAYER or HOST:LAYER -> its kind
    subset: dict[str, tuple[str, ...]] = field(default_factory=dict)  # only these are fitted
    controls: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the uninfected samples
    controls_as: str = LEFT_OUT
    adjust: tuple[str, ...] = ()  # columns such as batch, sex or age

    def transform_of(self, host: str, layer: str) -> str | None:
        return self.transforms.get(f"{host}:{layer}", self.transforms.get(layer))


AS_READ = Preparation()


def prepare(study: Study, preparation: Preparation) -> Study:
    """The subset, with its controls dealt with. A study that is prepared comes back as it is."""
    if study.prepared or preparation == AS_READ:
        return study
    if preparation.controls_as not in CONTROL_USES:
        raise InputError(
            f"Controls cannot be used as '{preparation.controls_as}'. "
            f"Choose {', '.join(CONTROL_USES)}."
        )
    _check_transforms(study, preparation)
    chosen, controls = np.ones(len(study.samples), bool), np.zeros(len(study.samples), bool)
    for column, values in preparation.controls.items():
        controls |= having(study, column, values)
    for column, values in preparation.subset.items():
        # A subset by outcome or pathogen is not meant to lose the controls.
        chosen &= having(study, column, values) | (controls & (column in preparation.controls))
    if not (chosen & ~controls).any():
        raise InputError("No infected sample is in the subset. Widen it, or check the controls.")
    for name in preparation.adjust:
        if name not in adjustable(study):
            choices = examples(adjustable(study), 12) or "none; add one to the sample sheet"
            raise InputError(
                f"'{name}' is not a column that can be adjusted for. Choose: {choices}."
            )
    prepared = _with_controls(study.select(chosen), controls[chosen], preparation.controls_as)
    return replace(_with_sensitive(prepared), prepared=True)


def adjustable(study: Study) -> list[str]:
    """Columns that vary, and are neither part of the model nor a name for each sample."""
    samples, barred = study.samples, (*NEVER_EVIDENCE, "time", "health", *study.defining)
    return [
        name
        for name, column in samples.items()
        if name not in barred
        and column.nunique() > 1
        and (column.duplicated().any() or pd.to_numeric(column, errors="coerce").notna().any())
    ]


def layer_kinds(study: Study, preparation: Preparation, host: str) -> dict[str, str]:
    """Each layer's transform in one host: as chosen, or else as recognised."""
    own = _of_host(study, host)
    values = study.values if own.all() else study.values[own]
    return {
        layer: preparation.transform_of(host, layer) or recognise(values[:, at[0] : at[-1] + 1])
        for layer, at in study.molecules.by_layer.items()
    }


def layer_transforms(study: Study, preparation: Preparation) -> pd.DataFrame:
    """key (for `Preparation.transforms`), host, layer, recognised and kind, where measured."""
    hosts, rows = states_of(study.column("host")), []
    for host in hosts:
        measured = ~np.isnan(study.values)[_of_host(study, host)].all(axis=0)
        for layer, found in layer_kinds(study, AS_READ, host).items():
            if measured[study.molecules.by_layer[layer]].any():
                key = f"{host}:{layer}" if len(hosts) > 1 else layer
                rows.append(
                    (key, host, layer, found, preparation.transform_of(host, layer) or found)
                )
    return pd.DataFrame(rows, columns=["key", "host", "layer", "recognised", "kind"])


def having(study: Study, column: str, values: Sequence[str]) -> np.ndarray:
    """A mask of the samples with one of these values. An outcome may go by the user's own word."""
    if column not in study.samples:
        choices = examples(study.samples.columns, 12)
        raise InputError(f"The sample sheet has no column '{column}'. Choose among {choices}.")
    spellings = [study.samples[column]]
    spellings += [spellings[0].replace(study.labels)] * (column == "outcome")
    found = np.zeros(len(study.samples), bool)
    for value in [values] if isinstance(values, str) else values:
        own = np.any([state_codes(cells, [value.strip()]) == 0 for cells in spellings], axis=0)
        if not own.any():
            choices = examples(map(str, spellings[-1].dropna().unique()), 12)
            raise InputError(f"No sample has the {column} '{value}'. Choose among {choices}.")
        found |= own
    return found


def describe_preparation(study: Study, preparation: Preparation) -> list[str]:
    """`study` is the prepared one."""
    notes = []
    if preparation.subset:
        fitted = count(len(study.samples), "sample")
        notes.append(f"Only a subset of {fitted} is used: {_in_words(preparation.subset, 'and')}.")
    if preparation.controls:
        uses = ("left out", "the baseline", f"a state of their own, '{CONTROL}'")
        use = uses[CONTROL_USES.index(preparation.controls_as)]
        notes.append(f"Uninfected controls ({_in_words(preparation.controls, 'or')}) are {use}.")
    if columns := preparation.adjust:
        notes.append(f"Every molecule is adjusted for {', '.join(columns)}.")
    return notes


def _in_words(choice: Mapping[str, Sequence[str]], joint: str) -> str:
    return f" {joint} ".join(f"{name} is {examples(values, 6)}" for name, values in choice.items())


def _of_host(study: Study, host: str) -> np.ndarray:
    column = study.column("host")
    return (state_codes(column, [host]) == 0) | (host == UNSTATED) | (column.nunique() < 2)


def _check_transforms(study: Study, preparation: Preparation) -> None:
    hosts = states_of(study.column("host")) if preparation.transforms else ()
    places = {f"{host}:{layer}": (host, layer) for host in hosts for layer in study.layers}
    for key, kind in preparation.transforms.items():
        if key not in places and key not in study.layers:
            raise InputError(f"There is no layer '{key}'. Choose among {examples(study.layers)}.")
        if kind not in KINDS:
            raise InputError(f"There is no transform '{kind}'. Choose {', '.join(KINDS)}.")
    for host, layer in places.values():
        if (kind := preparation.transform_of(host, layer) or AS_GIVEN) != AS_GIVEN:
            values = study.values[np.ix_(_of_host(study, host), study.molecules.by_layer[layer])]
            if (values < 0).any():
                raise InputError(
                    f"{layer} has negative values, so it cannot be {kind}. It is probably on a "
                    f"log scale already: choose '{AS_GIVEN}'."
                )


def _with_controls(study: Study, controls: np.ndarray, use: str) -> Study:
    if use == OWN_STATE:
        outcomes = study.column("outcome").mask(controls, CONTROL).astype(str)
        return replace(study, samples=study.samples.assign(outcome=outcomes))
    infected = study.select(~controls)
    if use == LEFT_OUT or not controls.any():
        return infected
    return replace(infected, baseline=study.select(controls))


def _with_sensitive(study: Study) -> Study:
    """Beside tolerant, the one other infected state is sensitive, as in a sheet of only two."""
    states = set(study.column("outcome").dropna()) - {CONTROL}
    others = states - {TOLERANT, SENSITIVE, RESISTANT}
    labels = {state: word for state, word in study.labels.items() if state in states}
    if len(states) != 2 or TOLERANT not in states or not others:
        return replace(study, labels=labels)
    outcomes = study.samples["outcome"].replace(other := others.pop(), SENSITIVE)
    samples = study.samples.assign(outcome=outcomes)
    return replace(study, samples=samples, labels=labels | {SENSITIVE: other})
