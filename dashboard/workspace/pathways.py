"""The pathways of a project's fit, and the user's own gene sets."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from dashboard.workspace import sources
from dashboard.workspace.module_edits import titles
from dashboard.workspace.project import Project
from modeling import InputError, Model
from modeling.analysis import pathways as analysis
from modeling.cache import bounded
from modeling.knowledge.pathways import LAYOUT, GeneSets, is_gene_set_file, read_gene_sets

TOPS = (*analysis.TOPS, 500)


@dataclass(frozen=True, eq=False)
class Pathways:
    """The tables are those of `modeling.analysis.pathways`, near-duplicates included."""

    top: int
    of_top: pd.DataFrame
    of_modules: pd.DataFrame  # the module that best tells the outcomes apart comes first
    titles: dict[str, str]
    coverage: str
    mismatch: str | None

    def table(self) -> pd.DataFrame:
        return analysis.together(self.of_top, self.of_modules, self.titles)


def choices(query: Mapping[str, str]) -> tuple[int | None, bool]:
    """`top` and `bundled`, from an address."""
    top = next((n for n in TOPS if str(n) == query.get("top")), None)
    return top, query.get("sets") == "reactome"


def pathways_of(project: Project, top: int | None = None, bundled: bool = False) -> Pathways:
    """In the project's own gene sets; in Reactome if it has none, or if `bundled`."""
    own = None if bundled else sources.gene_sets_of(project.folder, project.contents)
    model = project.model()
    return _pathways(model, own, top or analysis.usual_top(len(model.molecules)))


def add_gene_sets(project: Project, path: Path) -> None:
    """As `Project.add_file`, but only gene sets that suit the model: nothing else outdates it."""
    if not is_gene_set_file(path) or path.suffix.lower() == ".zip":
        raise InputError(f"{path.name} is not a GMT file, whose name ends in .gmt. {LAYOUT}")
    model = project.model()
    if problem := analysis.mismatch(model.molecules, model.variables["host"], read_gene_sets(path)):
        raise InputError(problem)
    known = (file.study for file in project.contents.files if file.name == path.name)
    project.add_file(path, next(known, None))


def remove_gene_sets(project: Project, key: str) -> None:
    for file in project.contents.of_kind("gene_sets"):
        if file.key == key:
            project.part(file.study).remove_file(file.name)


@bounded
def _pathways(model: Model, gene_sets: GeneSets | None, top: int) -> Pathways:
    among = model.variables["host"], gene_sets
    of_modules = analysis.module_pathways(model.modules, *among)
    if len(of_modules):
        ranks = {name: rank for rank, name in enumerate(model.rank_modules()["module"])}
        of_modules = of_modules.sort_values("group", key=lambda m: m.map(ranks), kind="stable")
    return Pathways(
        top,
        analysis.top_pathways(model.rank(), *among, top),
        of_modules,
        titles(model.modules),
        analysis.coverage(model.molecules, *among),
        analysis.mismatch(model.molecules, *among),
    )
