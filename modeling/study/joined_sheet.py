"""Several studies' sample sheets as one, without confusing one's ids or hosts with another's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from modeling.errors import InputError
from modeling.knowledge.hosts import host_name, species
from modeling.study.outcomes import KNOWN, unify_spellings
from modeling.study.study import Study
from modeling.wording import examples

ID_COLUMNS = ("subject", "holdout_group", "batch")


def kept_apart(studies: Sequence[Study]) -> list[Study]:
    """The studies with a `study` column, and with names, hosts and ids that no other has."""
    studies = [_labelled(s, name) for s, name in zip(studies, _names(studies), strict=True)]
    hosts = _clashes([study.samples["host"].map(species) for study in studies])
    samples = _clashes([study.samples.index.to_series() for study in studies])
    ids = {column: _clashes([s.column(column) for s in studies]) for column in ID_COLUMNS}
    return [_scoped(study, hosts, samples, ids) for study in studies]


def joined_sheet(studies: Sequence[Study]) -> pd.DataFrame:
    sheet = pd.concat([study.samples for study in studies]).rename_axis("sample")
    for column in sheet.columns.intersection(["outcome", "pathogen"]):
        sheet[column] = unify_spellings(sheet[column].astype(str))
    if "outcome" in sheet:
        _check_outcomes(sheet)
    return sheet


def joined_labels(studies: Sequence[Study]) -> dict[str, str]:
    """Each study's own word for an outcome: `latent / survived`."""
    words: dict[str, dict[str, str]] = {}
    for study in studies:
        for state, word in study.labels.items():
            words.setdefault(state, {}).setdefault(word.casefold(), word)
    return {state: " / ".join(own.values()) for state, own in words.items()}


def _names(studies: Sequence[Study]) -> list[str]:
    names: list[str] = []
    for study in studies:
        numbered = (f"{study.name} {number}" for number in range(2, len(studies) + 2))
        names.append(next(name for name in (study.name, *numbered) if name not in names))
    return names


def _labelled(study: Study, name: str) -> Study:
    hosts, samples = study.column("host"), study.samples
    if hosts.hasnans and hosts.notna().any():
        raise InputError(f"Sample '{hosts.isna().idxmax()}' of {name} has no host. Fill it in.")
    if study.matching is None:
        samples = samples.rename(columns={"study": "study (as typed)"}).assign(study=name)
    return replace(study, name=name, samples=samples.assign(host=hosts.fillna(name).astype(str)))


def _clashes(columns: Sequence[pd.Series]) -> set[str]:
    uses = Counter(value for column in columns for value in column.dropna().unique())
    return {value for value, studies in uses.items() if studies > 1}


def _scoped(study: Study, hosts: set[str], samples: set[str], ids: dict[str, set[str]]) -> Study:
    def scope(clashes: set[str]) -> dict[str, str]:
        return {value: f"{value} ({study.name})" for value in clashes}

    sheet = study.samples.rename(index=scope(samples))
    for column in sheet.columns.intersection(ID_COLUMNS):
        sheet[column] = sheet[column].replace(scope(ids[column]))
    if study.matching is None:
        sheet["host"] = [
            host_name(host, study.name) if species(host) in hosts else host
            for host in sheet["host"]
        ]
    layers = {name: table.rename(index=scope(samples)) for name, table in study.layers.items()}
    return replace(study, samples=sheet, layers=layers)


def _check_outcomes(sheet: pd.DataFrame) -> None:
    labelled = sheet.dropna(subset="outcome")
    for name, own in labelled.groupby("study", sort=False)["outcome"]:
        mine, theirs = set(own), set(labelled["outcome"].drop(own.index))
        if theirs and not mine & theirs and not mine | theirs <= set(KNOWN):
            raise InputError(
                f"The outcomes of {name} ({examples(sorted(mine))}) have nothing in common with "
                f"those it is joined to ({examples(sorted(theirs))}). Say for each study which "
                "label means tolerant, or use the same words in every sample sheet."
            )
