"""Short names for modules, from their pathways."""

import re
from textwrap import shorten

import numpy as np
import pandas as pd

from modeling.analysis.pathways import RATE, Hosts, module_pathways
from modeling.knowledge.pathways import GeneSets
from modeling.learning.modules import Modules

LONGEST = 34
AS_SURE = 0.75  # of the best log p
FEWEST, LEAST_SHARE = 3, 0.05  # of a module's molecules, for a pathway to speak for it
# Reactome files the ribosome under influenza, and the proteasome under HIV. In a study of
# infection, such a name would be read as a finding.
OF_DISEASE = re.compile(
    r"\b(viral|virus|virion|influenza|sars|hiv|hcmv|rsv|vif|vpu|vpr|nef|rev|tat|ns1|leishmania|"
    r"infection|infectious|disease|disorder|defective|deficiency|cancer|oncogenic|mutant)s?\b",
    re.IGNORECASE,
)


def module_titles(
    modules: Modules, hosts: Hosts = (), gene_sets: GeneSets | None = None
) -> dict[str, str]:
    """M3 -> a name, for the modules with a sure pathway: of `gene_sets`, or else of Reactome."""
    bundled = _sure(modules, hosts, None)
    titles = _best(bundled.loc[[not OF_DISEASE.search(name) for name in bundled["pathway"]]])
    return titles | _best(_sure(modules, hosts, gene_sets)) if gene_sets else titles


def _sure(modules: Modules, hosts: Hosts, gene_sets: GeneSets | None) -> pd.DataFrame:
    """Corrected over the modules too, so that random modules seldom get even one name."""
    found = module_pathways(modules, hosts, gene_sets)
    enough = found["overlap"] >= (LEAST_SHARE * found["listed"]).clip(lower=FEWEST)
    return found[enough & (found["fdr"] * len(modules) <= RATE)]


def _best(found: pd.DataFrame) -> dict[str, str]:
    """Of pathways about as sure as the best: one whose name fits, and then the most inclusive."""
    evidence = -np.log(found["p"])
    close = found[evidence >= AS_SURE * evidence.groupby(found["group"]).transform("max")]
    names = [short_name(pathway) for pathway in close["pathway"]]
    close = close.assign(name=names, cut=[name.endswith("…") for name in names])
    best = close.sort_values(["cut", "overlap", "p"], ascending=[True, False, True])
    return best.groupby("group")["name"].first().to_dict()


def short_name(pathway: str) -> str:
    """Without underscores, a collection's prefix, or what is in brackets if it is long."""
    name = re.sub(r"^(HALLMARK|REACTOME|KEGG|BIOCARTA|WP|GO(BP|MF|CC)?)_(?=\w)", "", pathway)
    name = name.replace("_", " ").strip() or pathway
    if len(name) > LONGEST:
        name = re.sub(r" \([^()]*\)|^The ", "", name)
    short = shorten(name, LONGEST, placeholder="…", break_on_hyphens=False)
    if short == "…":  # one long word
        return name[: LONGEST - 1] + "…"
    return re.sub(r"(,| of| by| and| the| in| to| via| with| for| a| an)+…$", "…", short)
