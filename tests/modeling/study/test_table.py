import numpy as np
import pytest

from modeling.errors import InputError
from modeling.limits import MAX_MEGABYTES
from modeling.study import read_table

SAMPLES = ["S1", "007"]
SAVED_AS = {
    "plain": "gene,S1,007\nIL6,1.5,1200\nTNF,,-0.25\n",
    "samples in rows": "id,IL6,TNF\nS1,1.5,NA\n007,1200,-0.25",
    "German Excel": "\ufeffgene;S1;007\r\nIL6;1,5;1.200\r\nTNF;#N/A;-0,25\r\n",
    "French Excel": "gene;S1;007\nIL6;1,5;1\u00a0200\nTNF;;-0,25\n",
    "thousands": 'gene,S1,007\nIL6,1.5,"1,200"\nTNF,NaN,−0.25\n',
    "title, empty rows": "Run 3,,\nBy Ann, May\n\ngene,S1,007\n,,\nIL6,1.5,1200\n \nTNF,-,-.25\n",
    "spaces": 'gene , S1, "007"\n IL6\u00a0, 1.5 , +1.2E3\nTNF, n/a, -0.25\n',
    "empty columns": ",gene,S1,007,\n,IL6,1.5,1200,\n,TNF,,-0.25,\n",
    "R's write.table": '"S1"\t"007"\n"IL6"\t1.5\t1200\n"TNF"\tNA\t-0.25\n',
    "R's row numbers": '"","gene","S1","007"\n"1","IL6",1.5,1200\n"2","TNF",NA,-0.25\n',
    "annotation": 'gene,chr,S1,007,about\nIL6,7,1.5,1200,"a, b"\nTNF,X,,-0.25,"c\nd"\n',
    "comments": "# made by a tool\ngene\tS1\t007\nIL6\t1.5\t1200\n# odd\nTNF\t\t-0.25\n",
    "old Mac": "gene,S1,007\rIL6,1.5,1200\rTNF,,-0.25\r",
}


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("name", ["rna.csv", "rna.txt.gz"])
def test_every_way_of_saving_gives_the_same_table(save, name, text):
    table = read_table(save(name, text), SAMPLES)
    assert (table.index.tolist(), table.columns.tolist()) == (SAMPLES, ["IL6", "TNF"])
    np.testing.assert_array_equal(table, [[1.5, np.nan], [1200, -0.25]])


def test_without_a_sheet_samples_are_columns_unless_headed_sample(save):
    assert read_table(save("a.csv", "gene,S1\nIL6,2\n")).to_dict() == {"IL6": {"S1": 2}}
    assert read_table(save("b.csv", "Sample,IL6\nS1,2\n")).to_dict() == {"IL6": {"S1": 2}}


def test_numeric_names_on_both_sides(save):
    table = read_table(save("a.csv", ",1,2\n1,5,6\n2,7,8\n3569,9,10\n"), ["1", "2"])
    assert table.loc["2"].to_dict() == {"1": 6, "2": 8, "3569": 10}


def test_columns_of_text_are_named_in_a_note(save):
    table = read_table(save("rna.csv", SAVED_AS["annotation"]), SAMPLES)
    assert table.attrs["notes"] == [
        "rna.csv: columns about the molecules were left out: chr.",
        "rna.csv: columns of text were left out: about.",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (",,\n,,\n", "no header at the top"),
        ("gene,S1,007\n", "a header but no rows"),
        ("Dear Ann\nhere it is\n", "only one column"),
        ("gene,S1,007\nIL6,,\n", "no columns of numbers"),
        (b"PK\x03\x04\x00\x00", "not UTF-8"),
        ("gene,S1\nTNFé,1\n".encode("cp1252"), r"not UTF-8 text \(see row 2\)"),
        ("gene,S1\nIL6,1\n".encode("utf-16"), "not UTF-8"),
        ("Run 3\n\ngene,S1,007\n \nIL6,1,2\nTNF,3,<LOD\n", r"row 6 \(TNF\), column '007': '<LOD'"),
        ("gene,S1,007\nIL6,1,high\nTNF,3,low\n", r"row 2 \(IL6\), column '007': 'high'"),
        ("gene,S1,007\nIL6,-Inf,2\n", "row 2 .*'-Inf' is infinite"),
        ("gene,S1,007\nIL6,1,2\nTNF,3", "row 3, has 2 cells where the header has 3"),
        ("gene,S1,007\nIL6,1,5,2,5\nTNF,3,5,4,5\n", "cells where the header has 3"),
        ('gene,S1,007\n"IL6,1,2\nTNF,3,4\n', "quotation mark"),
        ("gene;S1;007\nIL6;1.200;35\n", "'1.200' could have a decimal mark or a thousands"),
        ('gene,S1,007\nIL6,"1,200",35\n', "'1,200' could have a decimal mark or a thousands"),
        ("gene;S1;007\nIL6;1,5;2,5\nTNF;3.5;4\n", "row 3, column 'S1': '3.5' has a different"),
        ("gene,S1,007\nIL6,1,2,9\nTNF,3,4,9\n", "row 2, has 4 cells where the header has 3"),
        ("S1,007\n1,2\n3,4\n", "needs a column of names"),
        ("gene,A,B\nIL6,1,2\n", "The sheet has S1, 007; the table has columns A, B and rows IL6"),
        (",S1,007\nS1,1,0.2\n007,0.2,1\n", "Both the rows and the columns"),
    ],
)
def test_refusals_name_the_file_and_the_cause(save, content, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_table(save("rna.csv", content), SAMPLES)
    assert "rna.csv" in str(refusal.value)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_MEGABYTES * 10**6 + 1)
    with pytest.raises(InputError, match="over the limit of 500 MB"):
        read_table(tmp_path / "huge.csv")


def test_a_download_cut_short_is_refused(save):
    path = save("rna.csv.gz", SAVED_AS["plain"])
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(InputError, match="cannot be opened"):
        read_table(path)
