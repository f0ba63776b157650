import pytest

from modeling.network.formats import read_network


@pytest.fixture
def read(tmp_path):
    def read(text, name="network.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_network(tmp_path / name)

    return read
