"""Cytoscape's simple interaction format: rows of `source relation target...`."""

import io
import re

import pandas as pd

from modeling.delimited import File, read_text
from modeling.errors import InputError
from modeling.network.attributes import RawEdges, interpret
from modeling.network.edge_list import is_network_header
from modeling.network.relations import RELATIONS

EXAMPLE = "such as 'STAT1 activates IRF1'"


def read_sif(file: File) -> pd.DataFrame:
    """If the file has tabs, names may hold spaces."""
    lines = [line.strip() for line in io.StringIO(read_text(file), newline=None)]
    tabbed = any("\t" in line for line in lines)
    edges = []
    for row, line in enumerate(lines, start=1):
        words = _fields(line, tabbed)
        known = len(words) > 2 and words[1].lower() in RELATIONS
        if not known and (len(words) < 2 or line.startswith("#") or is_network_header(words)):
            continue  # a lone name is a node with no edges
        source, relation, *targets = words
        if not targets or any(re.fullmatch(r"-?\d*[.,]\d+", extra) for extra in targets[1:]):
            raise InputError(
                f"{file.name}, row {row}: '{line[:40]}' is not an edge. "
                f"Write only source, relation and target, {EXAMPLE}."
            )
        edges += [(source, relation, target) for target in targets]
    if not edges:
        raise InputError(f"{file.name} has no edges. Write one a row, {EXAMPLE}.")
    table = pd.DataFrame(edges, columns=["source", "interaction", "target"])
    return interpret(RawEdges(file.name, table[["interaction"]]), table["source"], table["target"])


def _fields(line: str, tabbed: bool) -> list[str]:
    if "\t" in line:
        return [word.strip() for word in line.split("\t") if word.strip()]
    words = line.split()
    if words[:1] == ["#"]:
        return []
    for end in (4, 3, 2):  # a relation may be several words: 'interacts with'
        if len(words) > end and (relation := " ".join(words[1:end])).lower() in RELATIONS:
            return [words[0], relation, *words[end:]]
    return [line] if tabbed else words
