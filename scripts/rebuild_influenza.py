"""Rebuild demo_data/influenza from Debian's r-bioc-qusage. Needs apt-get and `.[data]`."""

import subprocess
import tempfile
from pathlib import Path

import pandas as pd
import rdata

from modeling.study import Study, write_study

FOLDER = Path(__file__).parents[1] / "demo_data" / "influenza"
OUTCOMES = {"asx": "tolerant", "sx": "sensitive"}  # asymptomatic, symptomatic


def download(scratch: Path) -> Path:
    subprocess.run(["apt-get", "download", "r-bioc-qusage"], cwd=scratch, check=True)
    subprocess.run(["dpkg-deb", "--extract", next(scratch.glob("*.deb")), scratch], check=True)
    return next(scratch.rglob("fluExample.RData"))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        objects = rdata.read_rda(download(Path(scratch)), default_encoding="ascii")
    visits = objects["flu.meta"].set_index("SampleID")
    samples = pd.DataFrame(
        {
            "subject": visits["Subject"],
            "time": visits["Hours.Numeric"].astype(int).astype(str) + "h",
            "host": "Homo sapiens",
            "pathogen": "influenza A/H3N2",
            "outcome": visits["Condition"].map(OUTCOMES),
            "sex": visits["Gender"],
            "age": visits["Age"],
        }
    )
    expression = objects["eset.full"].to_pandas().T.round(3)
    write_study(Study("influenza", samples, {"transcriptome": expression}), FOLDER)


if __name__ == "__main__":
    main()
