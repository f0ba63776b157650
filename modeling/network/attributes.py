"""An edge's sign, confidence, direction and lag, from the text that any format gives for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa

from modeling.errors import InputError
from modeling.header import column_key
from modeling.network.edges import DEFAULTS, edge_table
from modeling.network.relations import RELATIONS, SIGNS
from modeling.numerals import BLANKS, not_a_number, parse_numbers
from modeling.wording import examples

YES_NO = {
    **dict.fromkeys(["true", "yes", "1", "t", "y"], True),
    **dict.fromkeys(["false", "no", "0", "f", "n"], False),
}
CHOICES: dict[str, tuple[Mapping[str, object], str]] = {
    "sign": (SIGNS, "1 for activates, -1 for inhibits"),
    "directed": (YES_NO, "true or false"),
    "lag": ({"0": 0, "1": 1}, "0 for the same visit, 1 for the next"),
}
# The names that each attribute goes by. The first that a file has is used.
NAMES = {
    "sign": ["sign", "mor"],
    "confidence": ["confidence", "combined_score", "stringdb_score"],
    "directed": ["directed", "is_directed"],
    "lag": ["lag"],
    "origin": ["origin"],
    "interaction": ["interaction", "interaction_type", "relation", "mode", "effect", "regulation"],
}
ORIGINS = ["user", "bundled", "learned"]


@dataclass
class RawEdges:
    """A file's edges as text, indexed by their place in it. It remembers which columns are used."""

    file: str
    table: pd.DataFrame
    unit: str = "row"
    delimiter: str = ","
    used: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def column(self, *keys: str) -> pd.Series | None:
        """The first of these columns that there is, whatever its case and punctuation."""
        for key in keys:
            found = [name for name in self.table if column_key(name) == key]
            if len(found) > 1:
                raise InputError(
                    f"{self.file} has two columns called '{key}'. Delete or rename one."
                )
            if found:
                self.used.add(found[0])
                return self.table[found[0]]
        return None

    def place(self, row: object, column: pd.Series) -> str:
        return f"{self.file}, {self.unit} {row}, column '{column.name}'"

    def choose(self, column: pd.Series, meanings: Mapping[str, object], hint: str) -> pd.Series:
        words = _words(column)
        if (unknown := ~words.isin([*meanings, *BLANKS])).any():
            row = unknown.idxmax()
            raise InputError(
                f"{self.place(row, column)}: '{column[row][:40]}' is not understood. "
                f"Write {hint}, or leave the cell empty."
            )
        return words.map(meanings)

    def note(self, sentence: str) -> None:
        self.notes.append(f"{self.file}: {sentence}")


def interpret(
    raw: RawEdges, source: pd.Series, target: pd.Series, **implied: object
) -> pd.DataFrame:
    """The edge table. An attribute's own column counts first, then the interaction, then
    whatever the format has `implied`."""
    edges = pd.DataFrame({"source": source, "target": target})
    for end, names in edges.items():
        if (blank := names == "").any():
            raise InputError(
                f"{raw.file}, {raw.unit} {blank.idxmax()}, has no {end}. "
                f"Fill it in or delete the {raw.unit}."
            )
    stated, worded = _stated(raw), _worded(raw)
    if "sign" in stated and "sign" in worded:
        _check_signs(raw, stated["sign"], worded["sign"])
    for given in (stated, worded, pd.DataFrame(implied, index=edges.index)):
        edges = edges.astype(object).combine_first(given.astype(object))
    if unused := [name for name in raw.table if name and name not in raw.used]:
        raw.note(f"columns not used: {examples(unused)}.")
    if edges.empty:
        raw.note("there are no edges in it.")
    edges = edge_table(edges)
    if raw.notes:
        edges.attrs["notes"] = raw.notes
    return edges


def _stated(raw: RawEdges) -> pd.DataFrame:
    stated = pd.DataFrame(index=raw.table.index)
    for name in DEFAULTS:
        column = raw.column(*NAMES[name])
        if column is None:
            continue
        if name in CHOICES:
            stated[name] = raw.choose(column, *CHOICES[name])
        elif name == "confidence":
            stated[name] = confidence(raw, column)
        else:
            stated[name] = column.where(column.isin(ORIGINS))
    return stated


def confidence(raw: RawEdges, column: pd.Series) -> pd.Series:
    def place(position: int) -> str:
        return raw.place(column.index[position], column)

    text = pa.array(column.tolist(), pa.string())
    values, unreadable = parse_numbers(text, raw.delimiter, place)
    if unreadable.any():
        raise not_a_number(place(int(unreadable.argmax())), column.iloc[unreadable.argmax()])
    scores = pd.Series(values, index=column.index)
    given = scores.dropna()
    is_string = column_key(str(column.name)) == "combined_score"
    if is_string and given.between(2, 1000).all() and (given % 1 == 0).all():
        scores /= 1000  # as in STRING's bulk downloads
    if (outside := (scores < 0) | (scores > 1)).any():
        row = outside.idxmax()
        raise InputError(
            f"{raw.place(row, column)}: {column[row]} is not between 0 and 1. "
            "Divide the column by its largest possible value (1000 for STRING scores)."
        )
    return scores


def _worded(raw: RawEdges) -> pd.DataFrame:
    column = raw.column(*NAMES["interaction"])
    if column is None:
        return pd.DataFrame(index=raw.table.index)
    words = _words(column)
    if raw.unit == "edge":  # in Cytoscape's own files, a dash stands for no interaction given
        words = words.replace("-", "")
    if len(unknown := column[~words.isin([*RELATIONS, *BLANKS])].unique()):
        raw.note(
            f"these interactions give no sign: {examples(unknown)}. "
            "For one, write 'activates' or 'inhibits'."
        )
    meanings = pd.DataFrame.from_dict(RELATIONS, "index", columns=["sign", "directed", "lag"])
    # A word such as 'activates' does not give an undirected network a direction.
    meanings["directed"] = meanings["directed"].astype(object).mask(meanings["directed"])
    meanings["sign"] = meanings["sign"].mask(meanings["sign"] == 0)
    return meanings.reindex(words).set_axis(column.index)


def _check_signs(raw: RawEdges, stated: pd.Series, worded: pd.Series) -> None:
    if (opposed := stated.astype(float) * worded < 0).any():
        raise InputError(
            f"{raw.file}, {raw.unit} {opposed.idxmax()}: the sign and the interaction say "
            "opposite things. Correct one of them."
        )


def _words(column: pd.Series) -> pd.Series:
    words = column.str.lower().str.replace("−", "-").str.replace("–", "-")
    return words.str.replace(r"(\d)[.,]0+$", r"\1", regex=True)
