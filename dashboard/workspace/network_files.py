"""A project's network as a file to take away, and how its sources matched the data."""

import pandas as pd

from dashboard.workspace.module_edits import titles
from dashboard.workspace.network import unedited_network
from dashboard.workspace.project import Project
from dashboard.workspace.store import safe_name
from modeling.network.acyclic import Dag
from modeling.network.edges import COLUMNS
from modeling.network.export import export_network
from modeling.network.report import match_report

KEY = ["source", "target", "lag"]


def matches(project: Project) -> pd.DataFrame:
    """`match_report` for the network before any edits."""
    network = unedited_network(project.folder, project.contents)
    return match_report(network.given, network.molecules, Dag(network.edges, network.set_aside))


def exported(project: Project, format: str) -> tuple[str, bytes]:
    """A file's name and content: the edges in use, with what the fit knows of them."""
    network, modules = project.network(), project.modules()
    molecules, edges = network.molecules, network.edges[COLUMNS]
    nodes = pd.DataFrame({"molecule": molecules.names, "layer": molecules.layers}, molecules.ids)
    if modules is not None:
        nodes["module"] = modules.table().set_index("id")["module"]
        nodes["module_name"] = nodes["module"].map(titles(modules))
    if project.state("fit") == "done":
        model = project.model()
        edges = edges.merge(model.edges[[*KEY, "weight"]], on=KEY, how="left")
        nodes["kl_expression"] = model.rank().set_index("id")["kl_expression"]
    # Plain names are what other programs match on. They are ids only where two layers share one.
    ends = {end: edges[end].map(network.labels) for end in ("source", "target")}
    nodes = nodes[nodes.index.isin(edges["source"]) | nodes.index.isin(edges["target"])]
    data = export_network(edges.assign(**ends), format, nodes.rename(index=network.labels))
    return f"{'simulated-' * project.simulated}{safe_name(project.name)}.{format}", data
