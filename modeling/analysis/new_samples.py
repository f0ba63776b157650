"""A study's samples, lined up with a model's molecules, states and clock."""

import numpy as np

from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME
from modeling.inference.predictor import Predictor
from modeling.knowledge.hosts import hosts_meant, species
from modeling.molecules import Molecules
from modeling.study import Study, renamed_for
from modeling.study.aliases import Aliases
from modeling.study.cases import Cases
from modeling.study.clinical import CLINICAL, with_clinical
from modeling.study.clock import Clock
from modeling.study.coding import UNSTATED, numbered, state_codes
from modeling.study.transforms import COUNTS
from modeling.wording import examples

DEPTH_ASSUMED = (
    "Too few molecules were counted to tell the sequencing depth, so it is taken to be the "
    "training samples'. If it differs, give the whole table."
)
PARTS_DIFFER = "Left out, as the fit merged them from other probes or ids than this table has"


def cases_of(
    study: Study, predictor: Predictor, clock: Clock | None, aliases: Aliases
) -> tuple[Cases, dict[str, np.ndarray]]:
    """The samples without their outcomes, and warnings, each with a mask of samples."""
    molecules, variables = predictor.molecules, predictor.parameters.discrete.variables
    study = with_clinical(study, [molecules.names[i] for i in molecules.by_layer.get(CLINICAL, [])])
    renamed, partial = aliases.applied(study)
    renamed = renamed_for(renamed, molecules, aliases.matching, variables[HOST].states)
    positions, columns = _shared_molecules(renamed, molecules)
    codes, warnings = {}, {}
    if partial:
        warnings[f"{PARTS_DIFFER}: {examples(partial)}."] = np.ones(len(study.samples), bool)
    for name, variable in variables.items():
        if name == OUTCOME or variable.states == (UNSTATED,):
            continue
        codes[name] = state_codes(study.column(name), variable.states)
        new = codes[name] < 0
        if name == HOST:
            codes[name], new = _host_codes(study, variable.states)
        warning = f"This {name} is new to the model, so the answer is not checked for it."
        warnings[warning] = study.column(name).notna().to_numpy() & new
    load = study.column("load").to_numpy(float)
    hosts = codes.get(HOST, np.zeros(len(load), int))
    times = clock.read(study, hosts) if clock else load * np.nan
    subjects = numbered(study.column("subject"))
    terms = predictor.covariates.read(study.samples) if predictor.covariates else None
    values = renamed.values[:, columns]
    cases = Cases(positions, values, load, codes, times, subjects, covariates=terms)
    return cases, warnings | {DEPTH_ASSUMED: _depth_assumed(cases, predictor, hosts)}


def matching_hosts(name: str, hosts: tuple[str, ...]) -> list[int]:
    """The host of that very name, or else all of its species."""
    return [hosts.index(host) for host in hosts_meant(name, hosts)]


def subject_of(study: Study, subject: str) -> Study:
    """A subject's samples."""
    own = study.subjects == subject
    if not own.any():
        raise InputError(f"{study.name} has no subject called '{subject}'.")
    return study.select(own.to_numpy())


def _depth_assumed(cases: Cases, predictor: Predictor, hosts: np.ndarray) -> np.ndarray:
    assumed, hosts = np.zeros(len(cases), bool), np.where(hosts < 0, predictor.target, hosts)
    for layer, members in predictor.molecules.by_layer.items():
        measured = (~np.isnan(cases.values[:, np.isin(cases.positions, members)])).sum(axis=1)
        for host, scale in enumerate(predictor.scales):
            if (transform := scale.transforms[layer]).kind == COUNTS:
                assumed |= (hosts == host) & (measured > 0) & ~transform.shows_depth(measured)
    return assumed


def _host_codes(study: Study, hosts: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's host where only one fits, else -1; and a mask of those that none fits."""
    typed = study.column(HOST).fillna("")
    fits = {name: matching_hosts(name, hosts) if name else [] for name in typed.unique()}
    for name in [name for name in fits if len(fits[name]) > 1]:
        fits[name] = matching_hosts(f"{species(name)} ({study.name})", hosts)
    codes = np.array([fits[name][0] if len(fits[name]) == 1 else -1 for name in typed])
    return codes, np.array([not fits[name] for name in typed])


def _shared_molecules(study: Study, molecules: Molecules) -> tuple[np.ndarray, np.ndarray]:
    """Their positions in the model, and in the study."""
    pairs: dict[int, int] = {}
    spare = set(molecules.by_layer) - set(study.layers)
    for layer, columns in study.molecules.by_layer.items():
        found = [molecules.matches(study.molecules.names[column]) for column in columns]
        if layer not in molecules.by_layer:
            holders = {molecules.layers[i] for hits in found for i in hits}
            layer = _same_layer(layer, spare, holders)
        for column, hits in zip(columns, found, strict=True):
            pairs |= {i: column for i in hits if molecules.layers[i] == layer}
    if not pairs:
        raise InputError(
            f"{study.name} shares no molecule with the model. It has "
            f"{examples(study.molecules.ids)}; the model has {examples(molecules.ids)}. "
            "Use the same layer names and the same kind of molecule names."
        )
    positions = np.array(sorted(pairs))
    return positions, np.array([pairs[i] for i in positions])


def _same_layer(name: str, spare: set[str], holders: set[str]) -> str:
    """The model's layer that a table of another name must be, judging by its molecules."""
    named = {layer for layer in spare if layer.casefold() == name.casefold()}
    candidates = named or spare & holders
    if len(candidates) > 1:
        raise InputError(
            f"The table '{name}' could be the model's {' or '.join(sorted(candidates))}. "
            "Name its file after the layer."
        )
    return candidates.pop() if candidates else name
