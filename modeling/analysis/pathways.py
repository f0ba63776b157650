"""Pathways that a list of molecules holds more of than chance would put there.

Every function returns the significant pathways, best first within each `group`, with the columns

- `pathway`, `description`: the set's name, and its id or description;
- `overlap`, `expected`, `fold`: how many of the list are in it, how many chance gives, their ratio;
- `listed`, `size`, `background`: the list, the set and the background, in measured molecules;
- `p`, `fdr`: the hypergeometric chance, and that corrected over the sets (Benjamini and Hochberg);
- `molecules`: the overlap, in the order of the list;
- `same_as`: a better pathway that holds most of the same molecules, or blank.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.analysis.overlaps import overlap_chance
from modeling.analysis.pathway_background import SMALLEST, Background, background_of
from modeling.knowledge.pathways import GeneSets, reactome
from modeling.learning.modules import Modules
from modeling.molecules import Molecules
from modeling.wording import count, examples

RATE = 0.05  # of false discoveries
TOPS = (10, 25, 50, 100, 200)
FEWEST = 2  # one molecule is not a pathway
BETWEEN = " | "  # pathways' names hold commas and semicolons
Hosts = Sequence[str]


def enrich(
    names: Iterable[str], measured: Molecules, hosts: Hosts = (), gene_sets: GeneSets | None = None
) -> pd.DataFrame:
    """For any of the `measured` molecules, each as `NAME` (in every layer) or `LAYER:NAME`."""
    listed = [i for name in names for i in measured.matches(name) or [measured.find(name)]]
    return _enriched({"": listed}, measured, hosts, gene_sets).drop(columns="group")


def module_pathways(
    modules: Modules, hosts: Hosts = (), gene_sets: GeneSets | None = None
) -> pd.DataFrame:
    """A group for each module."""
    typical = np.argsort(-np.abs(modules.clusters.strength), kind="stable")
    homes = modules.clusters.assignment[typical]
    lists = {name: typical[homes == number] for number, name in enumerate(modules.names)}
    return _enriched(lists, modules.molecules, hosts, gene_sets)


def top_pathways(
    ranking: pd.DataFrame,
    hosts: Hosts = (),
    gene_sets: GeneSets | None = None,
    top: int | None = None,
) -> pd.DataFrame:
    """The first `top` of `Model.rank`, with a group for each direction."""
    ranked = Molecules(tuple(ranking["layer"].tolist()), tuple(ranking["molecule"].tolist()))
    directions = ranking["direction"].to_numpy()[: top or usual_top(len(ranking))]
    ways = [way for way in dict.fromkeys(directions) if way.startswith("higher")]
    lists = {way: np.flatnonzero(directions == way) for way in ways}
    return _enriched(lists, ranked, hosts, gene_sets)


def usual_top(molecules: int) -> int:
    """At most a fifth of them, or a small study's top would be the whole study."""
    return max((top for top in TOPS if 5 * top <= molecules), default=TOPS[0])


def together(
    of_top: pd.DataFrame, of_modules: pd.DataFrame, titles: Mapping[str, str]
) -> pd.DataFrame:
    """Both in one table, with each module's name."""
    table = pd.concat([of_top, of_modules], ignore_index=True)
    table.insert(1, "module_name", table["group"].map(titles))
    return table


def distinct(found: pd.DataFrame) -> pd.DataFrame:
    """Without the pathways that repeat a better one, which lists them as `similar`."""
    groups = found["group"] if "group" in found else [""] * len(found)
    similar: dict[tuple[str, str], list[str]] = {}
    for group, better, name in zip(groups, found["same_as"], found["pathway"], strict=True):
        similar.setdefault((group, better), []).append(name)
    lists = [
        BETWEEN.join(similar.get(key, [])) for key in zip(groups, found["pathway"], strict=True)
    ]
    kept = found.assign(similar=lists)[found["same_as"] == ""]
    return kept.drop(columns="same_as").reset_index(drop=True)


def coverage(measured: Molecules, hosts: Hosts = (), gene_sets: GeneSets | None = None) -> str:
    """What is tested, against what, in a sentence."""
    found = _background(measured, hosts, gene_sets)
    layers = [name for name, at in measured.by_layer.items() if (found.unit_of[at] >= 0).any()]
    which = "measured genes that are in any pathway" if found.source.bundled else "molecules"
    return (
        f"{len(found.sets):,} of the {count(len(found.source.sets), 'set')} in "
        f"{found.source.source}, tested against the {len(found):,} {which} ({examples(layers, 5)})."
    )


def mismatch(
    measured: Molecules, hosts: Hosts = (), gene_sets: GeneSets | None = None
) -> str | None:
    """Why nothing can be tested, if so."""
    found = _background(measured, hosts, gene_sets)
    if found.sets:
        return None
    return (
        f"No set in {found.source.source} holds {SMALLEST} of the measured molecules. Its members "
        f"are named like {examples(found.source.sets[0].members[:3])}, and the molecules like "
        f"{examples(measured.names[:3])}. Give a GMT file that names them as the data does."
    )


def _background(measured: Molecules, hosts: Hosts, gene_sets: GeneSets | None) -> Background:
    return background_of(measured, tuple(hosts), gene_sets or reactome())


def _enriched(
    lists: Mapping[str, Sequence[int] | np.ndarray],
    measured: Molecules,
    hosts: Hosts,
    gene_sets: GeneSets | None,
) -> pd.DataFrame:
    background = _background(measured, hosts, gene_sets)
    unit_of = background.unit_of.tolist()
    named: list[dict[int, str]] = [{} for _ in lists]  # each list's units, with their names
    chosen = np.zeros((len(lists), len(background)), bool)
    for row, at in enumerate(lists.values()):
        for i in at:
            if unit_of[i] >= 0:
                named[row].setdefault(unit_of[i], measured.names[i])
        chosen[row, list(named[row])] = True
    table = _tests(sparse.csr_array(chosen, dtype=int), background)
    rows, columns = table.pop("list").to_numpy(), table.pop("set").to_numpy()
    molecules, same_as = [], []
    for row in np.unique(rows):
        own, names = columns[rows == row], np.array(list(named[row].values()))
        hits = background.members[own][:, list(named[row])].toarray()
        molecules += [", ".join(names[hit > 0].tolist()) for hit in hits]
        same_as += [background.sets[own[i]].name if i >= 0 else "" for i in _repeats(hits)]
    groups = list(lists)
    words = {
        "group": [groups[row] for row in rows],
        "pathway": [background.sets[i].name for i in columns],
        "description": [background.sets[i].description for i in columns],
    }
    ends = pd.DataFrame({"molecules": molecules, "same_as": same_as}, dtype=str)
    return pd.concat([pd.DataFrame(words, dtype=str), table, ends], axis=1)


def _tests(lists: sparse.csr_array, background: Background) -> pd.DataFrame:
    """The significant pairs of a `list` and a `set`, in the order of the lists and then of `p`."""
    sizes = np.bincount(background.strata, minlength=1)
    strata = np.eye(len(sizes), dtype=int)[background.strata]
    drawn, marked = lists @ strata, background.members @ strata
    overlap, expected = (lists @ background.members.T).toarray(), drawn / sizes.clip(1) @ marked.T
    # An overlap no larger than expected has a chance of a half or more, so 1 will do for it.
    rows, columns = np.nonzero((overlap >= FEWEST) & (overlap > expected))
    shared, usual = overlap[rows, columns], expected[rows, columns]
    table = pd.DataFrame(
        {
            "list": rows,
            "set": columns,
            "overlap": shared,
            "expected": usual,
            "fold": shared / usual,
            "listed": drawn.sum(axis=1)[rows],
            "size": marked.sum(axis=1)[columns],
            "background": len(background),
            "p": overlap_chance(shared, drawn[rows], marked[columns], sizes),
        }
    ).sort_values(["list", "p", "set"])
    scaled = table["p"] * len(background.sets) / (table.groupby("list").cumcount() + 1)
    table["fdr"] = scaled[::-1].groupby(table["list"]).cummin()
    return table[table["fdr"] <= RATE].reset_index(drop=True)


def _repeats(hits: np.ndarray) -> list[int]:
    """For each row, best first: the first distinct row above that holds most of it, or -1."""
    kept: list[int] = []
    repeats = []
    for row, hit in enumerate(hits):
        holds = 2 * (hits[kept] @ hit) > hit.sum()
        repeats.append(kept[holds.argmax()] if holds.any() else -1)
        if not holds.any():
            kept.append(row)
    return repeats
