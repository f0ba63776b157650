"""What is particular to the exports of STRING, OmniPath, CollecTRI and TRRUST."""

import pandas as pd

from modeling.header import Rows
from modeling.network.attributes import CHOICES, NAMES, RawEdges, confidence
from modeling.wording import count, examples

TRRUST_HEADER = ["regulator", "target", "sign", "PubMed ids"]
TRRUST_MODES = {"activation", "repression", "unknown"}
SPECIES = {"9606": "human", "10090": "mouse", "10116": "rat", "9544": "rhesus macaque"}
SPECIES_COLUMNS = ["ncbi_tax_id_source", "ncbitaxonid", "node1_string_id", "node1_external_id"]


def is_trrust_row(row: list[str]) -> bool:
    """Loosely, so that a first row with a mistake in it is refused and not taken for a title."""
    return sum(map(bool, row)) > 2


def is_trrust(rows: Rows) -> bool:
    """TRRUST's download has no header: regulator, target, mode, PubMed ids."""
    shaped = [[cell for cell in row if cell] for row in rows if is_trrust_row(row)]
    known = sum(len(row) == 4 and row[2].lower() in TRRUST_MODES for row in shaped)
    return 2 * known > len(shaped)


def implied_by_database(raw: RawEdges) -> dict[str, pd.Series]:
    """Attributes that a database gives in columns of its own."""
    _note_species(raw)
    _note_complexes(raw)
    implied = {}
    if (sign := _omnipath_sign(raw)) is not None or (sign := _weight_sign(raw)) is not None:
        implied["sign"] = sign
    if raw.column("preferredname_a") is not None and (score := raw.column("score")) is not None:
        implied["confidence"] = confidence(raw, score)
    return implied


def _omnipath_sign(raw: RawEdges) -> pd.Series | None:
    """Where resources report both signs, their consensus decides."""

    def balance(prefix: str) -> pd.Series | None:
        columns = [raw.column(f"{prefix}_{effect}") for effect in ("stimulation", "inhibition")]
        if columns[0] is None or columns[1] is None:
            return None
        up, down = (raw.choose(column, *CHOICES["directed"]).eq(True) for column in columns)
        return up.astype(int) - down.astype(int)

    reported, consensus = balance("is"), balance("consensus")
    if reported is None or consensus is None:
        return consensus if reported is None else reported
    return reported.mask(reported == 0, consensus)


def _weight_sign(raw: RawEdges) -> pd.Series | None:
    """decoupler writes CollecTRI's signs as weights of 1 and -1."""
    if list(raw.table).count("weight") != 1 or raw.column(*NAMES["sign"]) is not None:
        return None
    weights = pd.to_numeric(raw.table["weight"], errors="coerce")
    if set(weights) != {1, -1}:
        return None
    raw.used.add("weight")
    raw.note("the column 'weight' holds only 1 and -1, and was read as the sign.")
    return weights


def _note_species(raw: RawEdges) -> None:
    column = raw.column(*SPECIES_COLUMNS)
    if column is None:
        return
    taxa = column.str.extract(r"^(\d+)", expand=False).value_counts()
    if len(taxa) > 1:
        shares = (f"{n:,} {SPECIES.get(taxon, f'of taxon {taxon}')}" for taxon, n in taxa.items())
        raw.note(
            f"the edges come from several species ({examples(shares, 5)}). Names match in any "
            "letter case, so all are used. To use one species, delete the others' rows."
        )


def _note_complexes(raw: RawEdges) -> None:
    ends = [column for end in ("source", "target") if (column := raw.column(end)) is not None]
    rows = {row for end in ends for row in end.index[end.str.startswith("COMPLEX:")]}
    if rows:
        raw.note(
            f"a protein complex is at one end of {count(len(rows), 'edge')}. "
            "A complex is not split into its members, and matches only a molecule of its name."
        )
