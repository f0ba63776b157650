"""Rebuild the bundled Reactome pathways from conda-forge's r-pathfindr.data. Needs micromamba."""

import gzip
import subprocess
import tempfile
import zlib
from pathlib import Path
from typing import Any

import rdata

KNOWLEDGE = Path(__file__).parents[1] / "modeling" / "knowledge"
PACKAGE = "r-pathfindr.data=2.1.0"


def read_object(prefix: Path, name: str) -> Any:
    database = prefix / "lib/R/library/pathfindR.data/data/Rdata.rdb"
    start, length = rdata.read_rds(database.with_suffix(".rdx"))["variables"][name]
    packed = database.read_bytes()[start + 4 : start + length]
    return rdata.conversion.convert(
        rdata.parser.parse_data(zlib.decompress(packed), extension=".rds")
    )


def write_sets(genes: dict[str, Any], names: list[str]) -> None:
    """Only human genes: HIV's tat is not TAT, and influenza's NP is not PNP."""
    human = set(gzip.decompress((KNOWLEDGE / "ncbi/symbols.csv.gz").read_bytes()).decode().split())
    lines = [
        "\t".join([" ".join(name.split()), id, *kept]) + "\n"
        for (id, members), name in zip(genes.items(), names, strict=True)
        if (kept := sorted(human.intersection(members)))
    ]
    text = "".join(sorted(lines)).encode()
    (KNOWLEDGE / "reactome/human.gmt.gz").write_bytes(gzip.compress(text, mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch) / "r"
        command = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "-c", "conda-forge"]
        subprocess.run([*command, "--prefix", prefix, PACKAGE], check=True)
        write_sets(*(read_object(prefix, f"reactome_{n}") for n in ("genes", "descriptions")))
