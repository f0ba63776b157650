"""Layers that hold the same molecules under different file names: rna.csv and transcriptome.csv."""

import re
from collections.abc import Mapping, Set

# Transcripts and proteins share their symbols, so only the file's name tells them apart.
KINDS = {
    "microRNAs": r"mirna|microrna",
    "phosphosites": r"phospho",
    "methylation": r"methyl",
    "chromatin": r"atac|chromatin",
    "copy number": r"cnv|copy",
    "proteins": r"prot|cytokine|olink|luminex|elisa|somascan",
    "transcripts": r"rna|transcript|array|qpcr|tpm|fpkm",
}


def same_layer(name: str, molecules: Set[str], layers: Mapping[str, Set[str]]) -> str | None:
    """Which of `layers` has this name, or else has half the molecules of the smaller of the two."""
    if named := [other for other in layers if other.casefold() == name.casefold()]:
        return name if name in named else named[0]
    fits = [
        (_kind(other) == _kind(name), len(molecules & theirs) / len(molecules | theirs), other)
        for other, theirs in layers.items()
        if len({_kind(name), _kind(other)} - {None}) < 2
        and 2 * len(molecules & theirs) >= min(len(molecules), len(theirs)) > 0
    ]
    return max(fits)[-1] if fits else None


def _kind(layer: str) -> str | None:
    return next((kind for kind, words in KINDS.items() if re.search(words, layer.casefold())), None)
