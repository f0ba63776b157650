"""The model at a glance: outcome, pathogen, load and host, above the modules and molecules."""

from dashboard.figures.layouts import rows
from dashboard.figures.network import NODE_COLOUR, Element, link, module_node, node
from dashboard.figures.network_views import Drawing, Paint, View
from dashboard.figures.placement import CELL, Positions
from modeling import Model
from modeling.inference.discrete import CONDITIONS, HOST, OUTCOME, PATHOGEN
from modeling.learning.engine import STRUCTURES
from modeling.wording import count

LOAD, MODULES, MOLECULES = "load", "modules", "molecules"
MOST_MODULES, IN_A_ROW = 15, 5
PLACES = {HOST: (-210, -150), PATHOGEN: (170, -215), OUTCOME: (0, -150), LOAD: (210, -95)}
CAUSE_COLOUR = "#e9f6f8"


def whole_model(model: Model, view: View, paint: Paint) -> Drawing:
    """An arrow to the box stands for one to every module in it."""
    ranked = model.rank_modules()["module"].tolist() if len(model.modules) else []
    every = view.modules() if ranked else None
    shown = [name for name in ranked if every is not None and name in every.index][:MOST_MODULES]
    positions, colours = rows([shown], IN_A_ROW), paint(shown) if shown else {}
    elements = []
    if every is not None and shown:
        label = count(len(every), "module")
        elements.append(_block(MODULES, label, (0, 0), "box"))
        del elements[0]["position"]  # a box is wherever its nodes are
        for name, at in positions.items():
            dot = module_node(name, every["label"][name], at, colours.get(name, NODE_COLOUR), 22)
            elements.append(dot | {"data": dot["data"] | {"parent": MODULES}})
    bottom = max((y + 1.5 * CELL[1] for _, y in positions.values()), default=0)
    blocks = _causes(model) | {MOLECULES: (0, float(bottom))}
    labels = {MOLECULES: f"{len(model.molecules):,} molecules"}
    elements += [
        _block(name, labels.get(name, name[:1].upper() + name[1:]), at)
        for name, at in blocks.items()
    ]
    drawn = {element["data"]["id"] for element in elements}
    arrows = _arrows(model, MODULES if shown else MOLECULES)
    elements += [link(*ends, 1.8, "directed") for ends in arrows if drawn >= set(ends)]
    caption = f"The molecules are joined by {count(len(model.edges), 'edge')}."
    if shown:
        which = f"the {len(shown)} that best tell the outcomes apart"
        caption = f"Modules: {which}. {caption}" if len(shown) < len(ranked) else caption
    return Drawing(elements, positions, caption)


def _causes(model: Model) -> Positions:
    """Those that vary in this study. Clinical columns stand in a row above."""
    varied = {name for name, states in model.variables.items() if len(states) > 1}
    varied |= {LOAD} if model.has_load and model.settings.structure != "b0" else set()
    clinical = rows([[name for name in model.variables if name not in CONDITIONS]])
    above = {name: (x - 60, y - 275) for name, (x, y) in clinical.items()}
    return {name: at for name, at in PLACES.items() if name in varied} | above


def _arrows(model: Model, below: str) -> list[tuple[str, str]]:
    variables = model.predictor.parameters.discrete.variables
    arrows = [(parent, name) for name in variables for parent in variables[name].parents]
    arrows += [(OUTCOME, below), (MODULES, MOLECULES)]
    if STRUCTURES[model.settings.structure].edges:
        arrows += [(OUTCOME, LOAD), (PATHOGEN, LOAD), (PATHOGEN, below), (LOAD, below)]
    return arrows + [(HOST, below)] * (model.settings.structure in ("b2", "b3"))


def _block(id: str, label: str, at: tuple[float, float], kind: str = "cause") -> Element:
    return node(id, label, at, "round-rectangle", CAUSE_COLOUR, 32) | {"classes": kind}
