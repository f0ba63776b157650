"""Modules' names, from the user or else from pathways, and the molecules she has moved.

Modules are numbered afresh when the data changes, so her edits are tied to molecules.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, fields

from dashboard.workspace.contents import Contents, Edit
from modeling import InputError, Modules
from modeling.analysis.module_titles import module_titles
from modeling.cache import bounded
from modeling.knowledge.pathways import GeneSets
from modeling.molecules import Molecules

ANCHORS, LONGEST_NAME = 5, 40


@dataclass(frozen=True, eq=False)
class NamedModules(Modules):
    titles: dict[str, str]  # M3 -> its name
    own: dict[str, str]  # those of the titles that the user gave


def titles(modules: Modules) -> dict[str, str]:
    return modules.titles if isinstance(modules, NamedModules) else {}


def own_titles(modules: Modules) -> dict[str, str]:
    return modules.own if isinstance(modules, NamedModules) else {}


def title(modules: Modules, module: str, prefix: str = "") -> str:
    """`Interferon (M3)`; or, if it has no name, its number after `prefix`."""
    own = titles(modules).get(module)
    return f"{own} ({module})" if own else prefix + module


@bounded
def named(
    modules: Modules,
    edits: tuple[Edit, ...],
    hosts: tuple[str, ...] = (),
    gene_sets: GeneSets | None = None,
) -> Modules:
    """With the user's names, and for the rest those of their pathways."""
    own = _given(modules, edits) if edits else {}
    parts = {field.name: getattr(modules, field.name) for field in fields(Modules)}
    return NamedModules(**parts, titles=module_titles(modules, hosts, gene_sets) | own, own=own)


def _given(modules: Modules, edits: tuple[Edit, ...]) -> dict[str, str]:
    """A name goes to the module that holds most of the molecules it was tied to, if one does."""
    module_of = modules.table().set_index("id")["module"]
    homes = defaultdict(list)
    for anchor, text in {edit.source: edit.text for edit in edits}.items():
        homes[text].append(module_of.get(anchor, ""))
    found = {}
    for text in (edit.text for edit in edits if edit.text in homes):
        [(module, held)] = Counter(homes[text]).most_common(1)
        if text and module and 2 * held > len(homes[text]):
            found[module] = text
    return found


def naming(modules: Modules, contents: Contents, module: str, text: str) -> list[Edit]:
    """The edits that give a module this name; a blank takes hers away."""
    text, members = " ".join(text.split())[:LONGEST_NAME], _members(modules, contents, module)
    own = own_titles(modules)
    if text == own.get(module, ""):
        return []
    if text in own.values():
        raise InputError(f"Another module is already called “{text}”.")
    tied = {edit.source: edit.text for edit in contents.edits_of("name")}
    old = (text, own.get(module))
    freed = [Edit(action="name", source=anchor) for anchor in tied if tied[anchor] in old]
    return freed + [Edit(action="name", source=anchor, text=text) for anchor in members[:ANCHORS]]


def moving(modules: Modules, contents: Contents, molecules: list[str], module: str) -> list[Edit]:
    """The edits that put these molecules in a module, or with a blank in none."""
    module_of = modules.table().set_index("id")["module"]
    anchor = _members(modules, contents, module)[0] if module else ""
    moved = [molecule for molecule in molecules if module_of.get(molecule, module) != module]
    return [Edit(action="move", source=molecule, target=anchor) for molecule in moved]


def moves_of(contents: Contents, molecules: Molecules) -> dict[str, str]:
    """As `fit` takes them. A move whose molecules have left the data is passed over."""
    known = {"", *molecules.ids}
    moves = {edit.source: edit.target for edit in contents.edits_of("move")}
    return {molecule: anchor for molecule, anchor in moves.items() if {molecule, anchor} <= known}


def _members(modules: Modules, contents: Contents, module: str) -> list[str]:
    """Most typical first, and those that were moved there last."""
    table = modules.table().sort_values("strength", key=abs, ascending=False)
    members = table.loc[table["module"] == module, "id"].tolist()
    if not members:
        raise InputError(f"There is no module {module}. Modules change with the data.")
    return sorted(members, key=moves_of(contents, modules.molecules).__contains__)
