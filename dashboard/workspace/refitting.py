"""The saved model brought up to the latest edits. Only a full fit is ever stored."""

from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from dashboard.workspace import sources
from dashboard.workspace.contents import Contents, Edit
from dashboard.workspace.module_edits import moves_of, named
from dashboard.workspace.network import network_of, with_network
from modeling import Model, Study, refit
from modeling.cache import bounded
from modeling.knowledge.pathways import GeneSets

_latest: WeakKeyDictionary[Model, Model] = WeakKeyDictionary()  # each saved model's last refit


def current(saved: Model, folder: Path, contents: Contents, edited: bool) -> Model:
    """`edited` says that the network or the modules have changed since `saved` was fitted."""
    model = saved
    if edited:
        study = with_network(sources.study_of(folder, contents), network_of(folder, contents))
        model = _refitted(saved, study, tuple(moves_of(contents, saved.molecules).items()))
    return _with_names(model, contents.edits_of("name"), sources.gene_sets_of(folder, contents))


@bounded
def _refitted(saved: Model, study: Study, moves: tuple[tuple[str, str], ...]) -> Model:
    """Any start gives the same result, but the last refit leaves least to do."""
    _latest[saved] = model = refit(_latest.get(saved, saved), study, moves=dict(moves))
    return model


@bounded
def _with_names(model: Model, names: tuple[Edit, ...], gene_sets: GeneSets | None) -> Model:
    return replace(model, modules=named(model.modules, names, model.variables["host"], gene_sets))
