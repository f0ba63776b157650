import pandas as pd
import pytest

from modeling.errors import InputError
from modeling.study import file_kind, read_annotation, read_study, write_study

GEO = (
    "#ID = Affymetrix Probe Set ID\n#GB_ACC = GenBank, or none\n#Gene Symbol = \n"
    "ID\tGB_ACC\tSPOT_ID\tGene Title\tGene Symbol\tENTREZ_GENE_ID\n"
    "1007_s_at\tU48705\t\tdiscoidin, 1\tDDR1 /// MIR4640\t780 /// 100616237\n"
    "1053_at\tM87338\t\treplication factor\tRFC2\t5982\nAFFX-1\t\tcontrol\t\t---\t\n"
)
SOFT = "^PLATFORM = GPL1\n!Platform_title = A, B\n" + GEO.replace(
    "ID\tGB", "!platform_table_begin\nID\tGB"
)
TAXONOMY = (
    "Feature ID\tTaxon\tConfidence\n#q2:types\tcategorical\tnumeric\n"
    "a\tk__Bacteria; g__Bacteroides; s__fragilis\t0.9\nb\tk__Bacteria; g__Blautia; s__\t0.8\n"
    "c\tk__Bacteria; g__Blautia; s__uncultured_bacterium\t1\nd\tUnassigned\t0.4\n"
)
TAXA = {"a": "Bacteroides fragilis", "b": "Blautia (b)", "c": "Blautia (c)"}


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        ("GPL570-55999.txt", GEO, {"1053_at": "RFC2"}),
        ("chip.txt", GEO.replace("\n", "\r\n"), {"1053_at": "RFC2"}),
        ("GPL1.annot.gz", SOFT + "!platform_table_end\n", {"1053_at": "RFC2"}),
        (
            "GPL2.txt",
            "ID\tgene_assignment\n7\tNM_1 // IL6 // a /// NM_2 // IL6 // b\n",
            {"7": "IL6"},
        ),
        ("taxonomy.tsv", TAXONOMY, TAXA),
        (
            "otus.csv",
            ",Kingdom,Family,Genus\nx,Bacteria,Rikenellaceae,NA\n",
            {"x": "Rikenellaceae"},
        ),
        ("key.csv", "Name;ID\n1,5-AG;M1\nurea;M2\n", {"M1": "1,5-AG", "M2": "urea"}),
        ("probes.csv", "old,new\np1,IL6\np2,TNF\np2,CRP\np3,CRP\n", {"p1": "IL6", "p3": "CRP"}),
    ],
)
def test_annotation_tables(save, name, text, names):
    file = save(name, text)
    assert file_kind(file) == "annotation"
    assert dict(read_annotation(file).to_numpy().tolist()) == names


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("probes.csv", "probe,S1,S2\np1,1,2\n", "layer"),
        ("probes.csv", "probe,symbol,S1\np1,IL6,2\np2,CRP,3\n", "layer"),
        ("rna.csv", "id,symbol,S1,S2\np1,IL6,2,<LOD\np2,CRP,ND,1\n", "layer"),
        ("rna.csv", "id;symbol;S1\np1;IL6;2,5\n", "layer"),
        ("annotation.csv", "sample,group\nS1,a\nS2,b\n", "samples"),
        ("mice.csv", "id,name,outcome\n1,Ann,tolerant\n", "samples"),
        ("edges.csv", "id,name,from,to\ne1,binds,A,B\n", "network"),
    ],
)
def test_other_files_are_not_taken_for_one(save, name, text, kind):
    assert file_kind(save(name, text)) == kind


@pytest.fixture
def folder(save, tmp_path):
    save("samples.csv", "sample\nS1\nS2\n")
    save("rna.csv", "probe,S1,S2\n1,1.5,2\n2,2.5,4\n3,7,8\n4,0,1\n")
    save("annotation.csv", "id,symbol\n1,IL6\n2,IL6\n3,ENSG00000132693\n")
    return tmp_path


def test_a_folder_is_renamed_with_its_network_and_reads_back(folder, save):
    save("network.csv", "source,target\n1,3\n")
    study = read_study(folder)
    assert study.layers["rna"].to_dict("list") == {"IL6": [2, 3], "CRP": [7, 8], "4": [0, 1]}
    assert study.network[["source", "target"]].to_numpy().tolist() == [["IL6", "CRP"]]
    assert "rna: annotation.csv named 3 of 4 molecules" in " ".join(study.notes)
    write_study(study, folder / "copy")
    pd.testing.assert_frame_equal(read_study(folder / "copy").aliases, study.aliases)


def test_numbers_that_fit_two_tables(folder, save):
    save("otus.csv", "otu,S1,S2\n1,1,2\n2,2,4\n3,7,8\n")
    with pytest.raises(InputError, match="fit the tables otus, rna alike"):
        read_study(folder)
    (folder / "annotation.csv").rename(folder / "rna_annotation.csv")
    assert read_study(folder).molecules.names == ("1", "2", "3", "IL6", "CRP", "4")


def test_one_that_fits_nothing_is_noted(folder, save):
    save("annotation.csv", "id,symbol\n1053_at,RFC2\n")
    assert "Nothing was renamed by annotation.csv" in read_study(folder).notes[-1]


def test_two_that_disagree(folder, save):
    save("probes.csv", "id,symbol\n1,TNF\n")
    with pytest.raises(InputError, match="disagree on '1'"):
        read_study(folder)


def test_a_study_in_one_workbook(workbook, tmp_path):
    rna = [["probe", "S1", "S2"], ["p1", 1, 2], ["p2", 3, 4]]
    sheets = {"Samples": [["sample", "day"], ["S1", 1], ["S2", 2]], "Notes": [["By Lab 2"]]}
    workbook("all.xlsx", **sheets, rna=rna, key=[["probe", "symbol"], ["p1", "IL6"]])
    assert read_study(tmp_path).molecules.ids == ["rna:IL6", "rna:p2"]
    workbook("all.xlsx", **sheets, raw=rna, normalised=rna)
    with pytest.raises(InputError, match="hold the same molecules"):
        read_study(tmp_path)
