"""Rebuild the bundled orthologs from conda-forge's r-babelgene. Needs micromamba."""

import io
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parents[1] / "modeling" / "knowledge" / "hcop"
PACKAGE = "r-babelgene=22.9"
GENERA = {
    10090: "mus",
    10116: "rattus",
    9823: "sus",
    9544: "macaca",
    8364: "xenopus",
    7955: "danio",
}
PRINT_TABLE = 'write.csv(getFromNamespace("orthologs_df", "babelgene"), row.names = FALSE)'
FEWEST_DATABASES = 3


def read_predictions(prefix: Path) -> pd.DataFrame:
    command = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge"]
    subprocess.run([*command, "--prefix", prefix, PACKAGE], check=True)
    text = subprocess.check_output([prefix / "bin" / "Rscript", "-e", PRINT_TABLE], text=True)
    return pd.read_csv(io.StringIO(text), low_memory=False)


def best_pairs(predictions: pd.DataFrame) -> pd.DataFrame:
    """Each gene's best-supported orthologs, without the distant relatives of a clear one."""
    pairs = predictions.rename(columns={"human_symbol": "human"})
    pairs = pairs.groupby(["symbol", "human"], as_index=False)["support_n"].max()
    pairs = pairs[pairs["symbol"] != "-"]
    support = pairs["support_n"]
    namesake = pairs["symbol"].str.upper() == pairs["human"].str.upper()
    trusted = (support >= FEWEST_DATABASES) & (
        2 * support > support.groupby(pairs["human"]).transform("max")
    )
    score = support.where(trusted).mask(namesake, float("inf"))
    return pairs.loc[score == score.groupby(pairs["symbol"]).transform("max"), ["symbol", "human"]]


def write_tables(predictions: pd.DataFrame) -> None:
    tables = {name: best_pairs(predictions.query(f"taxon_id == {n}")) for n, name in GENERA.items()}
    symbols = predictions["human_symbol"].dropna().drop_duplicates().sort_values()
    tables["homo"] = symbols[symbols != "-"].to_frame("symbol")
    for name, table in tables.items():
        packing = {"method": "gzip", "mtime": 0}
        table.to_csv(FOLDER / f"{name}.csv.gz", index=False, compression=packing)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_tables(read_predictions(Path(scratch) / "r"))
