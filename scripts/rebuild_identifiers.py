"""Rebuild the bundled identifiers from Debian's r-bioc-org.hs.eg.db and conda-forge's r-babelgene.

Needs apt-get and micromamba.
"""

import re
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pandas as pd
from rebuild_orthologs import GENERA, read_predictions

FOLDER = Path(__file__).parents[1] / "modeling" / "knowledge" / "ncbi"
PACKAGE = "r-bioc-org.hs.eg.db=3.16.0-1"
COLUMNS = {
    "genes": "gene_id",
    "ensembl": "ensembl_id",
    "ncbi2ensembl": "ensembl_id",
    "uniprot": "uniprot_id",
    "alias": "alias_symbol",
}
SYMBOL = r"[A-Z][A-Z0-9]+(?:-[A-Z0-9]+)?|C[0-9XY]+orf\d+[A-Z]?"
MAMMALS = (10090, 10116, 9823, 9544)


def read_human(scratch: Path) -> dict[str, pd.DataFrame]:
    """Each kind of id with its symbol, for all that are genes and not regulatory regions."""
    subprocess.run(["apt-get", "download", PACKAGE], cwd=scratch, check=True)
    subprocess.run(["dpkg-deb", "--extract", next(scratch.glob("*.deb")), scratch], check=True)
    query = (
        "SELECT DISTINCT {} AS id, symbol FROM {} JOIN gene_info USING (_id) "
        "JOIN genetype USING (_id) WHERE gene_type != 'biological-region'"
    )
    with closing(sqlite3.connect(next(scratch.rglob("org.Hs.eg.sqlite")))) as database:
        return {
            table: pd.read_sql(query.format(column, table), database)
            for table, column in COLUMNS.items()
        }


def with_hgnc_symbols(pairs: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """NCBI calls the mitochondrial genes ND1 and COX2, where HGNC has MT-ND1 and MT-CO2."""
    genes = predictions[predictions["human_symbol"].str.startswith("MT-")]
    symbols = {symbol[3:]: symbol for symbol in genes["human_symbol"]}
    symbols = {
        re.sub("^CO", "COX", old).replace("CYB", "CYTB"): new for old, new in symbols.items()
    }
    return pairs.replace({"symbol": symbols})


def unambiguous(pairs: pd.DataFrame) -> pd.DataFrame:
    pairs = pairs[(pairs[["id", "symbol"]].fillna("-") != "-").all(axis=1)]
    return pairs.drop_duplicates(["id", "symbol"]).drop_duplicates("id", keep=False)


def human_ensembl(human: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Where NCBI and Ensembl link an id to different genes, NCBI's own link counts."""
    named = human["ensembl"][~human["ensembl"]["symbol"].str.fullmatch(r"LOC\d+")]
    return pd.concat([unambiguous(human["ncbi2ensembl"]), unambiguous(named)]).drop_duplicates("id")


def former_symbols(human: dict[str, pd.DataFrame], predictions: pd.DataFrame) -> pd.DataFrame:
    """Aliases of one gene only, which are no other gene's symbol in humans or another mammal."""
    aliases = human["alias"][human["alias"]["id"].str.fullmatch(SYMBOL)]
    aliases = aliases[~aliases["id"].str.upper().isin(human["genes"]["symbol"].str.upper())]
    # STRING's symbols are newer, so some that were still aliases here are current there.
    newer = pd.read_csv(FOLDER.parent / "string" / "human.csv.gz").to_numpy().ravel()
    aliases = aliases[~aliases["id"].isin(newer)]
    # The septins' old symbols are also each other's aliases.
    septin = aliases["id"].str.fullmatch(r"SEPT\d+")
    aliases = aliases[~septin | (aliases["id"].str.replace("SEPT", "SEPTIN") == aliases["symbol"])]
    aliases = unambiguous(aliases)
    symbols = human["genes"].set_index("id")["symbol"]
    mammals = predictions[predictions["taxon_id"].isin(MAMMALS)]
    theirs = mammals["symbol"].str.upper()
    orthologs = theirs + " " + mammals["human_entrez"].astype("Int64").astype(str).map(symbols)
    key = aliases["id"].str.upper()
    return aliases[~key.isin(theirs) | (key + " " + aliases["symbol"]).isin(orthologs)]


def write_tables(human: dict[str, pd.DataFrame], predictions: pd.DataFrame) -> None:
    human = {kind: with_hgnc_symbols(pairs, predictions) for kind, pairs in human.items()}
    others = predictions[predictions["taxon_id"].isin(GENERA)]
    numbered = others.dropna(subset="entrez")
    numbered = numbered.assign(id=numbered["entrez"].astype(int).astype(str))
    ensembl = pd.concat([human_ensembl(human), unambiguous(others.assign(id=others["ensembl"]))])
    entrez = pd.concat([human["genes"], unambiguous(numbered)])
    tables = {
        "entrez": entrez,
        "ensembl": ensembl[ensembl["id"].str.startswith("ENS")],
        "uniprot": unambiguous(human["uniprot"]),
        "former": former_symbols(human, predictions),
    }
    for name, table in tables.items():
        # LOC105371 says no more than the id does.
        table = table.loc[~table["symbol"].str.fullmatch(r"LOC\d+") | (name == "entrez")]
        write(name, table[["id", "symbol"]].sort_values("id"))
    write("symbols", human["genes"][["symbol"]].drop_duplicates().sort_values("symbol"))


def write(name: str, table: pd.DataFrame) -> None:
    """Without commas, so that the tables can be split with no parser."""
    table = table[~table["symbol"].str.contains(",")]
    packing = {"method": "gzip", "mtime": 0}
    table.to_csv(FOLDER / f"{name}.csv.gz", index=False, compression=packing)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_tables(read_human(Path(scratch)), read_predictions(Path(scratch) / "r"))
