import gzip

import numpy as np
import pandas as pd
import pytest

from modeling.study import assemble


@pytest.fixture
def save(tmp_path):
    """Writes a file into one folder, exactly as given, and returns its path."""

    def save(name, content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return save


@pytest.fixture
def study_of():
    """Makes a study whose samples S1, S2… are tolerant and sensitive in turn."""

    def study_of(name, host, values, layer="rna", orthologs=None, **columns):
        table = pd.DataFrame(values, dtype=float)
        table.index = pd.Index([f"S{row + 1}" for row in table.index], name="sample")
        outcomes = np.resize(["tolerant", "sensitive"], len(table))
        sheet = pd.DataFrame({"outcome": outcomes, **columns}, table.index)
        sheet = sheet if host is None else sheet.assign(host=host)
        return assemble(name, sheet, {layer: table}, orthologs=orthologs)

    return study_of
