import gzip

import pytest


@pytest.fixture
def save(tmp_path):
    """Writes a file into one folder, exactly as given, and returns its path."""

    def save(name, content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return save
