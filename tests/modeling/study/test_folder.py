import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from modeling.errors import InputError
from modeling.study import read_study, write_study

CHECKOUT = Path(__file__).parents[3]


@pytest.fixture
def folder(save, tmp_path):
    save("samples.csv", "sample,outcome,load\n007,Well,10\nS2,ill,\n")
    save("rna.tsv.gz", "gene\tS2\t007\nIL6\t2\t1\n")
    save("protein.csv", "sample,IL6,CRP\n007,0.1,\n")
    save("network.sif", "IL6 activates CRP\n")
    for stray in ("README.md", "readme.txt", "._rna.csv", "~$samples.csv", "plot.png", "rna.xlsx"):
        save(stray, b"\xff\x00")
    return tmp_path


def check(study):
    assert study.samples["outcome"].to_dict() == {"007": "tolerant", "S2": "sensitive"}
    assert study.molecules.ids == ["protein:IL6", "protein:CRP", "rna:IL6"]
    np.testing.assert_array_equal(study.values, [[0.1, np.nan, 1], [np.nan, np.nan, 2]])
    assert study.network.to_numpy().tolist() == [["IL6", "CRP", 1, 0.5, True, 0, "file"]]


def test_a_folder(folder):
    check(read_study(folder, tolerant="well"))


@pytest.mark.parametrize("with_its_folder", [False, True])
def test_a_zip(folder, tmp_path_factory, with_its_folder):
    where = (folder.parent, folder.name) if with_its_folder else (folder,)
    archive = shutil.make_archive(tmp_path_factory.mktemp("zip") / "mice", "zip", *where)
    study = read_study(archive, tolerant="well")
    check(study)
    assert study.name == "mice"


def test_what_is_written_reads_back(folder):
    study = read_study(folder, tolerant="well")
    write_study(study, folder / "copy")
    copy = read_study(folder / "copy")
    check(copy)
    pd.testing.assert_frame_equal(copy.samples, study.samples)


def test_one_unlabelled_sample_of_one_molecule(save, tmp_path):
    save("samples.csv", "sample\nnew\n")
    save("rna.csv", "gene,new\nIL6,7.5\n")
    study = read_study(tmp_path)
    assert study.values.tolist() == [[7.5]]
    assert study.column("outcome").isna().all()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("lipids.xlsx", "PK", "lipids.xlsx cannot be opened as a workbook"),
        ("gut.biom", "{}", "gut.biom is not a kind of file that can be read"),
        ("lipids.csv", "", "lipids.csv is empty"),
        ("lipids.csv", "lipid,P1\nPC,1\n", "None of the samples in the sample sheet is in lipids"),
        ("rna.csv", "gene,S2\nIL6,3\n", "more than one table 'rna': rna.csv, rna.tsv.gz"),
        ("network.csv", "source,target\nA,B\n", "more than one network"),
    ],
)
def test_a_wrong_file_is_never_passed_over(folder, save, name, text, message):
    save(name, text)
    with pytest.raises(InputError, match=message):
        read_study(folder)


def test_what_is_missing_is_named(save, tmp_path):
    with pytest.raises(InputError, match="no study folder or zip file"):
        read_study(tmp_path / "elsewhere")
    table = save("rna.csv", "gene,S1\nIL6,1\n")
    with pytest.raises(InputError, match="not a folder or a complete zip"):
        read_study(table)
    with pytest.raises(InputError, match=r"no sample sheet. Add samples\.csv"):
        read_study(tmp_path)
    table.unlink()
    save("samples.csv", "sample\nS1\n")
    with pytest.raises(InputError, match="no table of measurements"):
        read_study(tmp_path)


def test_the_influenza_demo():
    study = read_study(CHECKOUT / "demo_data" / "influenza")
    assert study.values.shape == (252, 4147)
    people = study.samples.groupby("outcome")["subject"].nunique()
    assert people.to_dict() == {"sensitive": 9, "tolerant": 8}
    assert study.layers["transcriptome"].loc["GSM757899", "AKT3"] == 4.6
