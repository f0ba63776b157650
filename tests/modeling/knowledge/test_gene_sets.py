import gzip

import pytest

from modeling import InputError
from modeling.knowledge.pathways import GeneSet, reactome, read_gene_sets

PLAIN = "Antiviral\tmine\tMX1\tOAS1\tIFIT1\nAcides gras, courts\t\tacetic acid\tbutyrate\n"
SETS = (
    GeneSet("Antiviral", "mine", ("MX1", "OAS1", "IFIT1")),
    GeneSet("Acides gras, courts", "", ("acetic acid", "butyrate")),
)


def test_reactome_holds_human_genes_under_distinct_names():
    sets = {own.name: own for own in reactome().sets}
    assert len(sets) == len(reactome().sets) > 2500
    assert {"MX1", "IFIT1", "STAT1"} <= set(sets["Interferon alpha/beta signaling"].members)
    assert not {"tat", "gag", "NP"} & {gene for own in sets.values() for gene in own.members}


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\t", " \t\xa0"),
        PLAIN.replace("\n", "\t\t\n\t\t\t\n\n"),
        PLAIN.replace("Acides gras, courts", '"Acides gras, courts"'),
        "# exported\n" + PLAIN + PLAIN + "Empty\tnone\n",
        PLAIN.replace("OAS1", "OAS1\t\tMX1").rstrip(),
    ],
)
@pytest.mark.parametrize("name", ["sets.gmt", "SETS.GMT.gz"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, name):
    (tmp_path / name).write_bytes((gzip.compress if "gz" in name else bytes)(text.encode()))
    assert read_gene_sets(tmp_path / name).sets == SETS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (PLAIN.replace("\t", ","), "line 1, has no tabs"),
        (PLAIN + 'Open\t"quote\tA\tB\n', "line 3, has no tabs, or an unclosed"),
        (PLAIN + "\t\tA\tB\n", "line 3, has members but no name"),
        (PLAIN + "Antiviral\t\tA\tB\n", "called “Antiviral”.*line 1.*line 3"),
        ("A\tMX1\nA\tOAS1\n", "no set with any members"),
        ("A\tMX1\tOAS1\tIFIT1\nB\tIL6\tTNF\n", "such as MX1, where descriptions belong"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, text, message):
    (tmp_path / "sets.gmt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_gene_sets(tmp_path / "sets.gmt")
