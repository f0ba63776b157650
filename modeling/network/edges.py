"""A network is a table with one row an edge."""

import pandas as pd

DEFAULTS = {
    "sign": 0,  # 1 activates, -1 inhibits, 0 unknown
    "confidence": 0.5,  # from 0 to 1
    "directed": True,  # False where the source does not say which way the edge runs
    "lag": 0,  # 1 where the source acts on the target at the next visit
    "origin": "file",  # or "bundled", or "user" for an edge drawn by hand
}
COLUMNS = ["source", "target", *DEFAULTS]


def edge_table(edges: pd.DataFrame | list[dict] | None = None) -> pd.DataFrame:
    """Edges with every column present. `source` and `target` are `NAME` or `LAYER:NAME`."""
    table = pd.DataFrame(edges).reindex(columns=COLUMNS).astype(object)
    types = {"source": str, "target": str} | {name: type(v) for name, v in DEFAULTS.items()}
    filled = {name: table[name].where(table[name].notna(), v) for name, v in DEFAULTS.items()}
    return table.assign(**filled).astype(types).reset_index(drop=True)
