import pytest

from modeling.errors import InputError
from modeling.study import file_kind, read_sheet
from modeling.study.sheet import as_sheet, sheet_cells
from modeling.study.usual_names import stands_in


@pytest.mark.parametrize(
    "text",
    [
        "sample,outcome,load,time,holdout_group,Cage\n007,ill,1.5,day 1,01,NA\nNA,,0,2,02,3\n",
        "\ufeffMy study;;;;;\r\n\r\nSample ID; OUTCOME;Load;Time;Holdout group;Cage\r\n"
        "007 ;ill;1,5;day 1;01;\r\n;;;;;\r\nNA;#N/A;0;2;02;3\r\n",
        "outcome\tload\ttime\tholdout_group\tCage\n007\till\t1.5\tday 1\t01\t\nNA\t\t0\t2\t02\t3\n",
        '"","outcome","load","time","holdout_group","Cage"\n'
        '"007","ill",1.5,"day 1","01",NA\n"NA",NA,0,"2","02",3\n',
    ],
)
def test_ids_and_labels_stay_as_typed(save, text):
    sheet = read_sheet(save("samples.csv", text))
    assert sheet.index.tolist() == ["007", "NA"]
    assert sheet.astype(object).fillna("blank").to_dict("list") == {
        "outcome": ["ill", "blank"],
        "load": [1.5, 0],
        "time": ["day 1", "2"],
        "holdout_group": ["01", "02"],
        "Cage": ["blank", "3"],
    }


def test_a_sheet_of_ids_alone(save):
    assert read_sheet(save("samples.csv", "sample\nS 1\n\nS2\n")).index.tolist() == ["S 1", "S2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mouse,outcome\nM1,ill\n", "no column called 'sample'. Its columns are mouse, outcome"),
        ("sample,outcome\n", "no samples"),
        ("sample,outcome\nS1,ill\n,well\n", "row 3, has no sample id"),
        ("sample,outcome\nS1,ill\nS2,ill\nS1,well\n", "'S1' more than once, in rows 2, 4"),
        ("sample,outcome,Outcome\nS1,ill,well\n", "two columns called 'outcome'"),
        ("sample,load\nS1,10\nS2,<100\n", "row 3, column 'load': '<100' is not a number"),
        ("sample,outcome\nS1,ill\nsample,outcome\nS2,well\n", "row 3: 'sample' is not a sample"),
        ("sample,load\nS1,5\nTotal,5\n", "row 3: 'Total' is not a sample"),
        ('sample,outcome\nS1,"ill\nS2,well\nS3,ill\n', "row 2.*quotation mark"),
    ],
)
def test_refusals_name_the_place(save, text, message):
    with pytest.raises(InputError, match=message):
        read_sheet(save("samples.csv", text))


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("Samples.CSV", "sample\nS1\n", "samples"),
        ("my mice.tsv", "Title\nSample ID\tOutcome\nS1\till\n", "samples"),
        ("design.csv", "sample,group\nS1,ill\n", "samples"),
        ("edges.csv.gz", "Source,Target\nA,B\n", "network"),
        ("pathway.sif", "A pp B\n", "network"),
        ("rna.csv", "sample,IL6\nS1,2\n", "layer"),
        ("rna.csv", "gene,S1\nIL6,2\nsample,3\n", "layer"),
        ("vitals.csv", "sample,time,fever,pulse\nS1,0,38.5,80\nS2,1,37,72\n", "layer"),
    ],
)
def test_file_kind(save, name, text, kind):
    assert file_kind(save(name, text)) == kind


ROLES_SHEET = "Sample,GSM,group,Subject,Mouse,Titre,day,dpi\nA,g1,x,s,m1,10,1,3\nB,g2,y,s,m2,,2,4\n"


def test_the_sheet_says_which_column_was_taken_for_what(save):
    taken = read_sheet(save("samples.csv", ROLES_SHEET)).attrs["roles"]
    assert taken == {"sample": "Sample", "subject": "Subject", "outcome": "group"}


def test_each_guess_can_be_changed_or_unset(save):
    cells, _ = sheet_cells(save("samples.csv", ROLES_SHEET))
    chosen = {"sample": "GSM", "subject": "Mouse", "load": "Titre", "time": "dpi"}
    sheet = as_sheet(cells, chosen | {"outcome": ""})
    assert sheet.attrs["roles"] == chosen and "outcome" not in sheet
    assert sheet.loc["g1", ["subject", "load", "time"]].tolist() == ["m1", 10, "3 d"]
    assert sheet.loc["g2", ["sample (as typed)", "subject (as typed)"]].tolist() == ["B", "s"]
    assert stands_in("Titre", sheet.attrs["notes"])


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"load": "Mouse"}, "row 2, column 'Mouse': 'm1' is not a number"),
        ({"sample": "Subject"}, "the sample 's' more than once"),
        ({"batch": "Plate"}, "no column called 'Plate'"),
    ],
)
def test_a_column_that_cannot_play_its_role_is_refused(save, roles, message):
    with pytest.raises(InputError, match=message):
        as_sheet(sheet_cells(save("samples.csv", ROLES_SHEET))[0], roles)


def test_an_empty_standard_column_does_not_hide_a_usual_name(save):
    sheet = read_sheet(save("samples.csv", "sample,subject,patient\nA,,p1\nB,,p2\n"))
    assert sheet["subject"].tolist() == ["p1", "p2"]
