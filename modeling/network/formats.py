"""Network files, each read by the reader of its format."""

import pandas as pd

from modeling.delimited import File, as_file, suffix
from modeling.errors import InputError
from modeling.network.cyjs import read_cyjs
from modeling.network.edge_list import read_edge_list
from modeling.network.graphml import read_graphml
from modeling.network.sif import read_sif

READERS = {".sif": read_sif, ".graphml": read_graphml, ".cyjs": read_cyjs}
OTHER_FORMATS = (".cys", ".cx", ".cx2", ".xgmml", ".gml", ".json", ".xml")


def read_network(path: str | File, *, worksheet: str | None = None) -> pd.DataFrame:
    """A network file as an edge table. `attrs["notes"]` says what was assumed or passed over."""
    file = as_file(path, worksheet)
    if suffix(file) in OTHER_FORMATS:
        raise InputError(
            f"{file.name} is not a kind of network file that can be read. "
            "Export it as .graphml, .cyjs or .sif, or save it as 'CSV UTF-8'."
        )
    return READERS.get(suffix(file), read_edge_list)(file)
