"""Files as laboratories have them, through the Data page."""

import gzip
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from dashboard.components.upload import UPLOAD_LIMIT

FILES = {
    "metadata.csv": "\ufeffMice of May;\r\n;\r\nSample ID;Condition\r\n1-a;ill\r\n2-b;well\r\n",
    "counts.out": "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\t"
    "run/1-a.bam\trun/2-b.bam\nIL6\t7\t1\t9\t+\t9\t1\t2\n",
    "from R.txt": '"X1.a"\t"X2.b"\n"IL6"\t1.5\tNA\n"TNF"\t3\t4\n',
    "olink.csv": "SampleID;OlinkID;Assay;LOD;NPX\n"
    "1-a;O1;IL6;9;1,5\n2-b;O2;TNF;9;4\n2-b;O3;CRP;9;2\n",
    "edges.sif": "IL6 activates TNF\n",
}
UNDERSTOOD = {
    "metadata.csv": "Sample sheet.*2 samples.*“Condition” as outcome",
    "counts.out": "1 molecule in 2 of.*left out: Chr, Start, End, Strand, Length",
    "from R.txt": "2 molecules in 2 of.*1 value missing.*X1.a as 1-a",
    "olink.csv": "3 molecules in 2 of.*3 values missing",
    "edges.sif": "Network.*1 edge",
    "lipids.gct.gz": "1 molecule in 1 of",
    "sugars.parquet": "1 molecule in 2 of",
}


@pytest.fixture
def empty(page):
    """The Data page of a new project."""
    page.get_by_role("button", name="New project").click()
    page.get_by_role("textbox", name="Name").fill("Formats")
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_text("Drop your files here")).to_be_visible()
    return page


def test_each_file_says_how_it_was_understood(empty, upload, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_bytes(text.encode())
    gct = b"#1.2\n1\t1\nName\tDescription\t2-b\nPC 34:1\t7\t0.5\n"
    (tmp_path / "lipids.gct.gz").write_bytes(gzip.compress(gct))
    pd.DataFrame({"glucose": {"1-a": 5.5, "2-b": 6.5}}).to_parquet(tmp_path / "sugars.parquet")
    upload(*tmp_path.iterdir())
    for name, words in UNDERSTOOD.items():
        row = empty.locator(".row", has=empty.get_by_text(name, exact=True))
        expect(row).to_contain_text(re.compile(words))
    expect(empty.locator(".upload-error")).to_have_count(0)


def test_a_file_over_the_limit_gets_a_message(empty, upload, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(UPLOAD_LIMIT + 1)
    upload(tmp_path / "huge.csv")
    expect(empty.locator(".upload-error")).to_contain_text("501 MB, and the limit is 500 MB")
