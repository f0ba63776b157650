"""A sample sheet, tables and a network put together as a Study."""

from collections.abc import Mapping, Sequence

import pandas as pd

from modeling.errors import InputError
from modeling.header import column_key
from modeling.knowledge.hosts import host_name
from modeling.study.aliases import with_current_names
from modeling.study.annotation import annotated_names
from modeling.study.gathering import join_sample_files
from modeling.study.layers import describe_size, make_layer, sheet_samples
from modeling.study.orthologs import describe_orthologs
from modeling.study.outcomes import name_states, unify_spellings
from modeling.study.study import Study
from modeling.study.usual_names import LABEL_COLUMNS, STANDARD_COLUMNS
from modeling.wording import count, examples


def assemble(
    name: str,
    sheet: pd.DataFrame,
    tables: Mapping[str, pd.DataFrame],
    network: pd.DataFrame | None = None,
    *,
    tolerant: str | None = None,
    outcome: str = "outcome",
    orthologs: pd.DataFrame | None = None,
    annotations: Sequence[pd.DataFrame] = (),
) -> Study:
    """Match each table, either way round, to the sheet, and note how all was understood.

    `outcome` names the sheet's column of outcomes, and `tolerant` the label that means tolerant.
    Each of `annotations` renames the molecules of whichever tables hold its ids.
    """
    if not tables:
        raise InputError(
            f"{name} has no table of measurements. Add one, such as transcriptome.csv, with a "
            "row for each molecule and a column for each sample."
        )
    samples, notes = _unify_labels(_choose_outcome(sheet, outcome))
    # A column chosen as the outcome overrules the guess.
    guesses = sheet.attrs.get("notes", [])
    notes += [note for note in guesses if outcome == "outcome" or "column 'outcome'" not in note]
    samples.attrs = {}
    labels: dict[str, str] = {}
    if "outcome" in samples or tolerant is not None:
        outcomes = samples.get("outcome", pd.Series(dtype=str))
        samples["outcome"], labels = name_states(outcomes, tolerant)
        notes.append(_describe_outcomes(samples["outcome"], labels))
    if others := [column for column in samples if column not in [*STANDARD_COLUMNS, outcome]]:
        notes.append(f"Sample sheet columns not used unless chosen: {examples(others, 8)}.")
    hosts = samples["host"].dropna().unique().tolist() if "host" in samples else []
    layers, aliases, layer_notes = _make_layers(tables, samples.index.tolist(), annotations, hosts)
    notes += layer_notes
    if network is not None:
        notes += network.attrs.get("notes", [])
    if orthologs is not None:
        notes += describe_orthologs(orthologs, hosts)
    if aliases is not None:
        in_use = {molecule for layer in layers.values() for molecule in layer.columns.tolist()}
        if network is not None:
            network = with_current_names(network, ["source", "target"], aliases, in_use)
        if orthologs is not None:
            orthologs = with_current_names(orthologs, ["name", "human"], aliases, in_use)
    return Study(
        name, samples, layers, network, labels, tuple(notes), orthologs=orthologs, aliases=aliases
    )


def _make_layers(
    tables: Mapping[str, pd.DataFrame],
    sheet: list[str],
    annotations: Sequence[pd.DataFrame],
    hosts: list[str],
) -> tuple[dict[str, pd.DataFrame], pd.DataFrame | None, list[str]]:
    tables = join_sample_files(tables)
    matched = {name: sheet_samples(name, table, sheet) for name, table in tables.items()}
    ids = {name: table.columns.tolist() for name, (table, _) in matched.items()}
    annotated, annotation_notes = annotated_names(ids, annotations)
    layers, renamed, notes = {}, [], []
    for name, (table, sample_notes) in matched.items():
        layers[name], own, name_notes = make_layer(name, table, annotated[name], hosts)
        renamed.append(own)
        size = describe_size(layers[name], len(sheet))
        notes += [f"{name}: {note}" for note in (size, *sample_notes, *name_notes)]
        notes += tables[name].attrs.get("notes", [])
    aliases = pd.concat(renamed, ignore_index=True)
    return layers, aliases if len(aliases) else None, [*notes, *annotation_notes]


def _choose_outcome(sheet: pd.DataFrame, outcome: str) -> pd.DataFrame:
    if outcome == "outcome":
        return sheet
    alike = [name for name in sheet if column_key(name) == column_key(outcome)]
    if not alike:
        raise InputError(
            f"The sample sheet has no column called '{outcome}'. "
            f"Choose among {examples(sheet.columns, 12)}."
        )
    return sheet.assign(outcome=sheet[outcome if outcome in alike else alike[0]])


def _unify_labels(sheet: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    samples, notes = sheet.copy(), []
    for name in sheet.columns.intersection(LABEL_COLUMNS):
        typed = sheet[name].astype(str)
        named = typed.map(host_name, na_action="ignore").astype(str) if name == "host" else typed
        samples[name] = unified = unify_spellings(named)
        changed = unified.notna() & (unified != typed)
        if changed.any():
            pairs = ("'" + typed[changed] + "' as '" + unified[changed] + "'").unique()
            notes.append(f"Sample sheet, column '{name}': read {examples(pairs)}.")
    return samples, notes


def _describe_outcomes(states: pd.Series, labels: dict[str, str]) -> str:
    parts = [
        f"{number} {state}" + (f" ('{labels[state]}')" if state in labels else "")
        for state, number in states.value_counts().sort_index().items()
    ]
    parts += [f"{states.isna().sum()} unlabelled"] if states.hasnans else []
    return f"Outcomes of the {count(len(states), 'sample')}: {examples(parts, 8)}."
