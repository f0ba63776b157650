"""The data behind an edge, and behind a module's likely regulators."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from modeling.analysis.questions import Reader
from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME
from modeling.inference.temporal.visits import previous_visits
from modeling.study.cases import Cases
from modeling.study.study import Study

FEWEST_SUBJECTS = 5
REGULATORS = 5  # a module


@dataclass(frozen=True, eq=False)
class EdgeEvidence:
    weight: float  # standard deviations of the target for one of the source
    interval: tuple[float, float]  # 90%, over subjects; NaN if there are too few
    points: (
        pd.DataFrame
    )  # sample, outcome, source, target: with the target's other causes taken out


def edge_evidence(
    reader: Reader, edges: pd.DataFrame, edge: pd.Series, study: Study, activities: pd.DataFrame
) -> EdgeEvidence:
    """In the target host. `edge` is a row of `edges`; `activities` are as fitted, by sample."""
    cases, rows = _of_target(reader, study)
    scaled, target = _scaled(reader, cases), int(edge["target_index"])
    samples = study.samples.index[rows]
    before, gaps = previous_visits(cases.subjects, cases.times)

    def parent(row: pd.Series) -> np.ndarray:
        values = scaled[:, row["source_index"]]
        return np.where(np.isfinite(gaps), values[before], np.nan) if row["lag"] else values

    siblings = edges[edges["target_index"] == target].drop(index=edge.name)
    others = [np.ones(len(cases)), *(np.nan_to_num(parent(row)) for _, row in siblings.iterrows())]
    assignment = reader.modules.clusters.assignment
    if assignment[target] >= 0:
        others.append(activities.iloc[:, assignment[target]].reindex(samples).fillna(0).to_numpy())
    response = reader.predictor.parameters.responses[reader.main_host]
    if response.effects[[target], len(reader.modules) :].count_nonzero():
        others += list(
            pd.get_dummies(study.column(OUTCOME).iloc[rows], dtype=float).to_numpy().T[1:]
        )
    pair = np.column_stack([parent(edge), scaled[:, target]])
    seen = ~np.isnan(pair).any(axis=1)
    design, pair = np.transpose(others)[seen], pair[seen]
    source, level = (pair - design @ np.linalg.lstsq(design, pair)[0]).T
    # The sandwich estimate, by subject.
    subjects = np.unique(cases.subjects[seen], return_inverse=True)[1]
    pulls = np.bincount(subjects, source * (level - edge["weight"] * source))
    # Only members that the source does not act on can tell the module's effect from its own.
    loadings, noise = response.effects[:, [assignment[target]]].toarray()[:, 0], response.noise
    free = assignment == assignment[target]
    free[edges.loc[edges["source_index"] == edge["source_index"], "target_index"]] = False
    doubt = (
        (assignment[target] >= 0) * loadings[target] ** 2 / (1 + (loadings**2 / noise)[free].sum())
    )
    reach = np.nan
    if len(pulls) >= FEWEST_SUBJECTS and seen.sum() > len(others) + 1:
        spare = seen.sum() / (seen.sum() - len(others) - 1)
        spare *= (noise[target] + doubt) / max(np.var(level - edge["weight"] * source), 1e-12)
        reach = (
            special.stdtrit(len(pulls) - 1, 0.95)
            * np.sqrt(spare * pulls @ pulls)
            / max(source @ source, 1e-12)
        )
    outcomes = study.column(OUTCOME).iloc[rows[seen]]
    points = pd.DataFrame(
        {
            "sample": outcomes.index,
            OUTCOME: outcomes.to_numpy(),
            "source": source,
            "target": level,
        }
    )
    return EdgeEvidence(
        float(edge["weight"]), (edge["weight"] - reach, edge["weight"] + reach), points
    )


def regulators(reader: Reader, network: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Each module's likeliest: molecules whose targets gather in it, and whose level follows it.

    After Segal et al. (2003), the candidates are those that the network gives targets to.
    """
    molecules, assignment = reader.predictor.molecules, reader.modules.clusters.assignment
    place = pd.Series(np.arange(len(molecules)), molecules.ids)
    loose = network[~network["directed"]].rename(columns={"source": "target", "target": "source"})
    ends = pd.concat([network, loose])[["source", "target"]].apply(lambda end: end.map(place))
    sources, targets = ends.dropna().drop_duplicates().to_numpy(int).T
    candidates, which, reach = np.unique(sources, return_inverse=True, return_counts=True)
    cases = _of_target(reader, study)[0]
    scaled = np.nan_to_num(_scaled(reader, cases))
    subjects = len(np.unique(cases.subjects))
    tables = []
    for module, name in enumerate(reader.modules.names):
        inside = np.bincount(which, assignment[targets] == module, len(candidates))
        chosen, own = candidates[inside > 0], inside > 0
        gathered = special.bdtrc(
            inside[own].astype(int) - 1, reach[own], (assignment == module).mean()
        )
        activities = _activity(reader, scaled, module, leave_out=chosen)
        lengths = np.linalg.norm(activities, axis=0) * np.linalg.norm(scaled[:, chosen], axis=0)
        correlation = (activities * scaled[:, chosen]).sum(axis=0) / lengths.clip(1e-12)
        follows = special.betaincc(0.5, max(subjects - 2, 1) / 2, (correlation**2).clip(max=1))
        # Both must hold, so the weaker of the two counts.
        chance = (np.maximum(gathered, follows) * len(candidates)).clip(max=1)
        table = reader.table(chosen).assign(
            correlation=correlation,
            targets_inside=inside[own].astype(int),
            targets=reach[own],
            chance=chance,
            gathered=gathered,
        )
        best = table[np.maximum(gathered, follows) < 0.05].sort_values(["chance", "gathered"])
        tables.append(best.head(REGULATORS).drop(columns="gathered").assign(module=name))
    columns = [
        "module",
        "molecule",
        "layer",
        "id",
        "correlation",
        "targets_inside",
        "targets",
        "chance",
    ]
    return (
        pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)
    )


def _of_target(reader: Reader, study: Study) -> tuple[Cases, np.ndarray]:
    cases = reader.study(study)[0]
    rows = np.flatnonzero(
        np.isin(cases.codes.get(HOST, np.full(len(cases), -1)), [reader.main_host, -1])
    )
    if not len(rows):
        raise InputError(f"{study.name} has no sample of {reader.hosts[reader.main_host]}.")
    return cases.select(rows), rows


def _scaled(reader: Reader, cases: Cases) -> np.ndarray:
    scaled = np.full((len(cases), len(reader.predictor.molecules)), np.nan)
    scale = reader.predictor.scales[reader.main_host]
    scaled[:, cases.positions] = scale.standardise(cases)[0]
    return scaled


def _activity(reader: Reader, scaled: np.ndarray, module: int, leave_out: np.ndarray) -> np.ndarray:
    """A module's activity without each of these molecules, which would otherwise predict itself."""
    clusters = reader.modules.clusters
    strength = clusters.strength * (clusters.assignment == module)
    members = np.flatnonzero(strength)
    total = np.nan_to_num(scaled[:, members]) @ strength[members]
    return (total - (np.nan_to_num(scaled[:, leave_out]) * strength[leave_out]).T).T
