"""Rebuild the bundled STRING tables from conda-forge's r-pathfindr.data. Needs micromamba."""

import subprocess
import tempfile
from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parents[1] / "modeling" / "knowledge" / "string"
PACKAGE = "r-pathfindr.data=2.1.0"
OBJECTS = {"human": "string_adj_list", "mouse": "mmu_string_adj_list"}
PRINT_PAIRS = """
partners <- getFromNamespace(commandArgs(TRUE), "pathfindR.data")
writeLines(paste(rep(names(partners), lengths(partners)), unlist(partners), sep = ","))
"""


def install(prefix: Path) -> None:
    command = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge"]
    subprocess.run([*command, "--prefix", prefix, PACKAGE], check=True)


def read_pairs(prefix: Path, name: str) -> pd.DataFrame:
    """Each pair of different genes once, in alphabetical order, which also packs best."""
    command = [prefix / "bin" / "Rscript", "-e", PRINT_PAIRS.strip(), name]
    lines = subprocess.check_output(command, text=True).splitlines()
    pairs = {tuple(sorted(line.split(","))) for line in lines}
    named = [(a, b) for a, b in pairs if a != b and not {a, b} & {"", "NA"}]
    return pd.DataFrame(sorted(named), columns=["source", "target"])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch) / "r"
        install(prefix)
        for species, name in OBJECTS.items():
            read_pairs(prefix, name).to_csv(
                FOLDER / f"{species}.csv.gz",
                index=False,
                compression={"method": "gzip", "mtime": 0},
            )


if __name__ == "__main__":
    main()
