import zipfile

import h5py
import numpy as np
import pandas as pd
import pytest

from modeling.containers import worksheets
from modeling.errors import InputError
from modeling.limits import MAX_ROWS
from modeling.network.formats import read_network
from modeling.study import file_kind, read_sheet, read_study, read_table
from modeling.study.times import read_times

GEO = (
    '!Series_title|"Flu"\n' + '!Series_summary|"Words"\n' * 70 + '!Sample_title|"a"|"b"\n'
    '!Sample_characteristics_ch1|"condition: ill"|"sex: F"\n'
    '!Sample_characteristics_ch1|""|"condition: well"\n'
    '!series_matrix_table_begin\n"ID_REF"|"S1"|"S2"\n{}!series_matrix_table_end\n'
)
# Each holds the same values; '|' stands for the separator.
PLAIN = {
    "featureCounts": "# Program:featureCounts\nGeneid|Chr|Start|End|Strand|Length|S1|S2\n"
    "IL6|7|1|9|+|9|1|2\nTNF|6|3|8|-|6|3|4\n",
    "merged HTSeq": "gene|S1|S2\nIL6|1|2\nTNF|3|4\n__no_feature|9|9\n",
    "salmon": "gene_id|gene_name|S1|S2\nIL6|a|1|2\nTNF|b|3|4\n",
    "BIOM": "# Constructed from biom file\n#OTU ID|S1|S2|taxonomy\nIL6|1|2|k\nTNF|3|4|k\n",
    "MetaPhlAn": "#mpa_v30\nclade_name|NCBI_tax_id|S1|S2\nIL6|2|1|2\nTNF|7|3|4\n",
    "DIA-NN": "Protein.Group|Genes|First.Protein.Description|S1|S2\nIL6|a|NA|1|2\nTNF|b|NA|3|4\n",
    "DIA-NN report": "Run|Protein.Group|PG.MaxLFQ|RT\nS1|IL6|1|5\nS1|IL6|1|6\nS2|IL6|2|5\n"
    "S1|TNF|3|7\nS2|TNF|4|7\n",
    "GCT 1.2": "#1.2\n2|2\nNAME|Description|S1|S2\nIL6|3569|1|2\nTNF|7124|3|4\n",
    "MaxQuant": "Protein IDs|Intensity S1|LFQ intensity S1|LFQ intensity S2|Reverse|id\n"
    "IL6|9|1|2||0\nREV_A|9|5|5|+|1\nTNF|9|3|4||2\n",
    "Olink long": "SampleID|OlinkID|Assay|LOD|NPX\nS1|OID1|IL6|9|1\nS2|OID2|TNF|9|4\n"
    "S2|OID1|IL6|9|2\nS1|OID2|TNF|9|3\nCONTROL|OID1|IL6|9|7\nCONTROL|OID1|IL6|9|8\n",
    "Olink wide": "NPX data|||\nPanel|A|A|A\nAssay|IL6|TNF|Plate ID\nOlinkID|OID1|OID2|\n|||\n"
    "S1|1|3|1\nS2|2|4|1\n|||\nLOD|9|9|\n",
}
DESCRIBED = {
    "GEO": GEO.format("IL6|1|2\nTNF|3|4\n"),
    "GCT 1.3": "#1.3\n2|2|1|1\nid|n|S1|S2\noutcome|na|ill|well\nIL6|5|1|2\nTNF|6|3|4\n",
    "label row": "Sample|S1|S2\nClass|ill|well\nIL6|1|2\nTNF|3|4\n",
    "label column": "Sample|Label|IL6|TNF\nS1|ill|1|3\nS2|well|2|4\n",
    "long": "sample|group|gene|value\nS1|ill|IL6|1\nS1|ill|TNF|3\nS2|well|IL6|2\nS2|well|TNF|4\n",
    "Metabolon": "||SAMPLE_NAME|S1|S2\n||Group|ill|well\nORDER|BIOCHEMICAL|MASS|x|x\n"
    "1|IL6|90|1|2\n2|TNF|80|3|4\n",
}
VALUES = {"IL6": {"S1": 1, "S2": 2}, "TNF": {"S1": 3, "S2": 4}}


def check_study(folder):
    study = read_study(folder)
    assert study.layers["rna"].to_dict() == VALUES
    assert study.samples["outcome"].to_dict() == {"S1": "ill", "S2": "well"}


@pytest.mark.parametrize("name", PLAIN | DESCRIBED)
@pytest.mark.parametrize(("separator", "end"), [("\t", "\n"), (";", "\r\n")])
def test_each_tool_gives_the_same_table(save, name, separator, end):
    path = save("rna.txt", (PLAIN | DESCRIBED)[name].replace("|", separator).replace("\n", end))
    assert file_kind(path) == "layer"
    assert read_table(path).to_dict() == read_table(path, ["S2", "S1"]).to_dict() == VALUES


@pytest.mark.parametrize(
    "text", [*DESCRIBED.values(), "id|outcome|IL6|TNF\nS1|ill|1|3\nS2|well|2|4"]
)
def test_a_table_that_describes_its_samples_needs_no_sheet(save, text):
    check_study(save("rna.csv", text.replace("|", ",")).parent)


def test_an_outcome_in_numbers_is_no_molecule(save):
    study = read_study(save("rna.csv", "Sample,Label,IL6,TNF\nS1,0,1,3\nS2,1,2,4\n").parent)
    assert study.layers["rna"].to_dict() == VALUES
    assert study.samples["outcome"].tolist() == ["0", "1"]


def test_tables_that_disagree_on_a_sample_are_refused(save):
    save("a.csv", "gene,S1,S2\nClass,ill,well\nIL6,1,2\n")
    with pytest.raises(InputError, match="disagree on 'Class' for the sample 'S2'"):
        read_study(save("b.csv", "gene,S1,S2\nClass,ill,ill\nCRP,1,2\n").parent)


@pytest.mark.parametrize(
    "text",
    [
        "IL6\t{}\nTNF\t{}\n__no_feature\t9\n",
        "Name\tLength\tEffectiveLength\tTPM\tNumReads\nIL6\t9\t8\t7\t{}\nTNF\t9\t8\t7\t{}\n",
    ],
)
def test_a_file_for_each_sample(save, tmp_path, text):
    save("samples.csv", "sample\nS1\nS2\n")
    save("S1.counts.txt", text.format(1, 3))
    save("S2.counts.txt", text.format(2, 4))
    assert read_study(tmp_path).layers["transcriptome"].to_dict() == VALUES
    save("S3.txt", "IL6\t5\nCRP\t6\n")
    with pytest.raises(InputError, match="do not list the same genes"):
        read_study(tmp_path)


@pytest.mark.parametrize("top", ["IL6\t\n", "IL6\tN/A\n", "Counts of S1\t\nIL6\t\n"])
def test_a_first_gene_with_no_count_is_not_a_header_or_a_title(save, top):
    table = read_table(save("S1.txt", top + "TNF\t3\nCRP\t4\n__no_feature\t9\n"))
    expected = pd.DataFrame([[np.nan, 3, 4]], ["S1"], ["IL6", "TNF", "CRP"], float)
    pd.testing.assert_frame_equal(table, expected)


@pytest.mark.parametrize("name", DESCRIBED)
def test_a_description_that_the_sheet_overrules_is_pointed_out(save, name):
    path = save("rna.txt", DESCRIBED[name].replace("|", "\t"))
    assert "is not used" not in str(read_study(path.parent).notes)
    save("samples.csv", "sample,outcome\nS1,well\nS2,ill\n")
    assert "is not used, as there is a sample sheet" in str(read_study(path.parent).notes)


@pytest.mark.parametrize(
    "text",
    [
        "S1,S2,\nIL6,1,2,\nTNF,3,4,\n",
        "S1,S2\n# exported in May\n\nIL6,1,2\nTNF,3,4\n",
        "S2,S1,description,gene\n2,1,interleukin 6,IL6\n4,3,necrosis factor,TNF\n",
        "Sample Id,Olink Id,Assay,NPX\nS1,a,IL6,1\nS2,a,IL6,2\nS1,b,TNF,3\nS2,b,TNF,4\n",
        GEO.format("IL6|1|2\nTNF|3|4\n").replace("|", "\t").replace("\n", "\r"),
    ],
)
def test_names_stay_with_their_values(save, text):
    assert read_table(save("rna.txt", text)).to_dict() == VALUES


def test_a_short_header_over_spaced_thousands(save):
    table = read_table(save("rna.csv", "S1;S2\nIL6;1;2\u00a0000,5\nTNF;3;4\n"))
    assert table["IL6"].to_dict() == {"S1": 1, "S2": 2000.5}


def test_an_accent_matches_however_it_is_encoded(save):
    save("samples.csv", "sample\nRe\u0301mi\nS2\n")
    study = read_study(save("rna.csv", "gene,R\u00e9mi,S2\nIL6,1,2\n").parent)
    assert study.layers["rna"]["IL6"].tolist() == [1, 2]


def test_samples_named_by_their_files(save):
    save("samples.csv", "sample,outcome\nS1,ill\nS2,well\n")
    check_study(save("rna.csv", "gene,a/S1.sorted.bam,D:\\b\\S2.raw\nIL6,1,2\nTNF,3,4\n").parent)


def test_maxquant_zeros_are_missing_and_rows_may_end_early(save):
    text = "Protein IDs\tLFQ intensity A\tLFQ intensity B\tid\tSites\nP1\t0\t5\t0\nP2\t6\t7\t1\t3\n"
    np.testing.assert_array_equal(read_table(save("p.txt", text)), [[np.nan, 6], [5, 7]])


def test_a_series_matrix_without_values_is_a_sheet(save):
    path = save("GSE1.txt.gz", GEO.format("").replace("|", "\t"))
    sheet = read_sheet(path)
    assert (file_kind(path), sheet["outcome"].tolist()) == ("samples", ["ill", "well"])
    assert "supplementary file" in sheet.attrs["notes"][-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GEO.format(""), "supplementary file"),
        (GEO.format("IL6|1|2\n")[:-25], "cut short"),
        (GEO.format("IL6|1|x\nTNF|3|4\n"), r"row 77 \(IL6\), column 'S2'"),
        (PLAIN["GCT 1.2"].replace("2|2", "3|2"), "promises 3 molecules"),
        ("sample|gene|value\nS1|IL6|1\nS1|IL6|2\n", "row 3, gives a second value for IL6"),
        ("sample|gene|count|value\nS1|IL6|1|2\n", "several columns that could hold the values"),
        ("sample|what|level\nS1|IL6|1\nS1|TNF|2\n", "each sample on several rows"),
        ("gene|S1|S2\nIL6|17|1.909\nTNF|3|4\n", "'1.909' could have a decimal mark or a"),
        ("S1|S2|\nIL6|1|2\nTNF|3|4\n", "header may be one column too far left"),
        ("IL6|#DIV/0!\nTNF|3\n", r"row 1 \(IL6\).*'#DIV/0!' is not a number"),
        ("N_unmapped|1|1|1\nIL6|5|2|3\n", "STAR's counts"),
        ("gene|S1|S2\nIL6|ND|ND\nTNF|3|4\n", "'ND' is not a number"),
        pytest.param("a|b\n" + "\n" * MAX_ROWS, "over the limit of 5,000,000", id="rows"),
    ],
)
def test_refusals(save, text, message):
    with pytest.raises(InputError, match=message):
        read_table(save("rna.txt", text.replace("|", "\t")))


def test_a_workbook_gives_the_sheet_that_holds_a_table(workbook):
    rows = [["Table S1"], ["gene", "S1", "S2"], ["IL6", 1, 2], ["TNF", 3, 4]]
    workbook("samples.xlsx", one=[["Sample ID", "Condition"], ["S1", "ill"], ["S2", "well"]])
    check_study(workbook("rna.xlsx", about=[["By", "Ann"], ["In", "May"]], data=rows).parent)
    two = workbook("two.xlsx", raw=rows, scaled=[["gene", 69], ["IL6", 0.125]])
    assert read_table(two, worksheet="scaled").to_dict() == {"IL6": {"69": 0.125}}
    with pytest.raises(InputError, match=r"several sheets .*: raw, scaled"):
        read_table(two)
    with pytest.raises(InputError, match=r"no sheet called 'x'\. Choose among raw, scaled"):
        read_table(two, worksheet="x")


def test_a_network_in_a_workbook(workbook, save):
    edges = [["Source", "Target", "Confidence"], ["IL6", "TNF", 0.75]]
    book = workbook("edges.xlsx", empty=[], known=edges, guessed=[edges[0], ["A", "B", 0.25]])
    assert worksheets(book) == ["known", "guessed"]
    assert worksheets(save("edges.csv", "source,target\nA,B\n")) == []
    found = read_network(book, worksheet="known")
    assert found[["source", "target", "confidence"]].to_numpy().tolist() == [edges[1]]


def test_an_error_in_a_workbook_is_not_taken_for_a_blank(workbook):
    with pytest.raises(InputError, match=r"row 2 \(IL6\), column 'S2': '#DIV/0!'"):
        read_table(
            workbook("rna.xlsx", a=[["gene", "S1", "S2"], ["IL6", 1, "#DIV/0!"]]), ["S1", "S2"]
        )


def test_parquet_and_a_zip_of_one_file(tmp_path):
    pd.DataFrame(VALUES).T.to_parquet(tmp_path / "rna.parquet")
    with zipfile.ZipFile(tmp_path / "rna.zip", "w") as archive:
        archive.writestr("rna.csv", pd.DataFrame(VALUES).T.to_csv())
    for path in tmp_path.iterdir():
        assert (file_kind(path), read_table(path).to_dict()) == ("layer", VALUES)


@pytest.mark.parametrize("sparse", [False, True])
def test_h5ad(tmp_path, sparse):
    with h5py.File(tmp_path / "rna.h5ad", "w") as data:
        data["obs/id"], data["var/id"] = ["S1", "S2"], ["IL6", "TNF"]
        data["obs/outcome/codes"], data["obs/outcome/categories"] = [1, 0], ["well", "ill"]
        data["obs"].attrs.update({"_index": "id", "column-order": ["outcome"]})
        data["var"].attrs["_index"] = "id"
        if sparse:
            data["X/data"], data["X/indices"], data["X/indptr"] = (
                [1, 2, 3, 4],
                [0, 1] * 2,
                [0, 2, 4],
            )
            data["X"].attrs.update({"encoding-type": "csc_matrix", "shape": [2, 2]})
        else:
            data["X"] = [[1, 3], [2, 4]]
    check_study(tmp_path)


@pytest.mark.parametrize("name", ["rna.h5ad", "rna.parquet", "rna.xls"])
def test_a_damaged_container_is_refused(save, name):
    with pytest.raises(InputError, match=f"{name} cannot be opened"):
        read_table(save(name, "gene,S1\nIL6,1\n"))


def test_sheet_columns_under_their_usual_names(save):
    save(
        "samples.csv",
        "Sample ID,Patient,Day,Species,group,Condition\n"
        "S1,p,3,human,x,ill\nS2,p,12h,human,y,well\n",
    )
    study = read_study(save("rna.csv", "gene,S1,S2\nIL6,1,2\n").parent)
    assert study.samples.loc["S1", ["subject", "outcome"]].tolist() == ["p", "ill"]
    assert read_times(study).values.tolist() == [72, 12]
    assert "With no column 'host', the column 'Species' stands for it." in study.notes


@pytest.mark.parametrize(
    "text",
    [
        "sample-id\tmonth\tday\tsite\n#q2:types\tnumeric\tnumeric\tcategorical\nS1\t1\t9\tgut\n",
        "Sex\tAge\tsite\nS1\tF\t30\tgut\n",
        "sample\tday\thour\tsite\tsex\nS1\t1\t6\tgut\tF\n",
    ],
)
def test_sheets_from_qiime_and_r_and_with_no_clear_time(save, text):
    path = save("mice.tsv", text)
    sheet = read_sheet(path)
    assert (file_kind(path), sheet["site"].to_dict()) == ("samples", {"S1": "gut"})
    assert "time" not in sheet


@pytest.mark.parametrize(
    "text",
    [
        "outcome,load,\nS1,tolerant,3,\nS2,sensitive,4,\n",
        "outcome,load\nS1,tolerant,\nS2,sensitive,4\n",
        "outcome,load\nfirst batch\nS1,tolerant,3\nS2,sensitive,4\n",
    ],
)
def test_an_untidy_sheet_from_r_is_still_a_sheet(save, text):
    assert file_kind(save("mice.csv", text)) == "samples"


def test_maxquant_with_a_row_of_units_is_still_a_layer(save):
    header = "Protein IDs|Majority protein IDs|Gene names|LFQ intensity A|id|Sites\n"
    text = header + "au|au|au|au|au|au\nP1|P1|IL6|3|0\nP2|P2|TNF|5|1\n"
    assert file_kind(save("proteinGroups.txt", text.replace("|", "\t"))) == "layer"


def test_words_for_a_first_count_do_not_make_a_header(save):
    with pytest.raises(InputError, match="'see notes' is not a number"):
        read_table(save("S1.txt", "A1BG\tsee notes\nIL6\t4\n__no_feature\t7\n"))
    assert read_table(save("S2.txt", "Geneid\tliver 1\nIL6\t4\n")).index.tolist() == ["liver 1"]
