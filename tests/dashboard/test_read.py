import pytest
from click.testing import CliRunner

from dashboard.cli import main


@pytest.fixture
def read(tmp_path):
    def read(name, text, *options):
        (tmp_path / name).write_text(text)
        return CliRunner().invoke(main, ["read", str(tmp_path / name), *options])

    return read


@pytest.mark.parametrize("text", ["gene;S1;S2\nIL6;1,5;900\n", "sample,IL6\nS1,1.5\nS2,900\n"])
def test_a_table_is_molecules_by_samples(read, text):
    result = read("rna.csv", text)
    assert result.stdout == "molecule,S1,S2\nIL6,1.5,900.0\n"
    assert "1 molecule (IL6) and 2 samples (S1, S2)" in result.stderr


def test_a_sheet_says_which_way_round_a_table_is(read, tmp_path):
    sheet = read("samples.csv", "Sample;Outcome\nS1;tolerant\nS2;\n")
    assert sheet.stdout == "sample,outcome\nS1,tolerant\nS2,\n"
    table = read("rna.csv", "id,IL6\nS1,1\nS2,2\n", "--samples", str(tmp_path / "samples.csv"))
    assert table.stdout == "molecule,S1,S2\nIL6,1.0,2.0\n"


def test_a_network(read):
    assert read("n.sif", "A inhibits B\n").stdout.splitlines()[1] == "A,B,-1,0.5,True,0,file"


def test_a_broken_file_gets_one_message(read):
    result = read("n.cyjs", "{")
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: n.cyjs, line 1")


def test_a_table_of_text_is_shown_but_is_no_layer(read):
    result = read("genes.csv", "Table S1\nTF,family\nADNP,homeo\n")
    assert result.stdout == "TF,family\nADNP,homeo\n"
    assert "no measurements" in result.stderr


def test_only_a_workbook_has_sheets(read):
    assert "not a workbook" in read("rna.csv", "gene,S1\nIL6,1\n", "--sheet", "one").stderr
