import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest

from modeling.study import assemble


@pytest.fixture
def save(tmp_path):
    """Writes a file into one folder, exactly as given, and returns its path."""

    def save(name, content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return save


@pytest.fixture
def study_of():
    """Makes a study whose samples S1, S2… are tolerant and sensitive in turn."""

    def study_of(name, host, values, layer="rna", orthologs=None, **columns):
        table = pd.DataFrame(values, dtype=float)
        table.index = pd.Index([f"S{row + 1}" for row in table.index], name="sample")
        outcomes = np.resize(["tolerant", "sensitive"], len(table))
        sheet = pd.DataFrame({"outcome": outcomes, **columns}, table.index)
        sheet = sheet if host is None else sheet.assign(host=host)
        return assemble(name, sheet, {layer: table}, orthologs=orthologs)

    return study_of


@pytest.fixture
def workbook(tmp_path):
    """Writes an .xlsx file from rows by sheet name. Text such as #REF! is an error."""

    def cell(value):
        if not isinstance(value, str):
            return f"<c><v>{value}</v></c>"
        if value.startswith("#") and value.endswith("!"):
            return f'<c t="e"><v>{value}</v></c>'
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>'

    def workbook(name, **sheets):
        schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        link = '<Relationship Id="{}" Type="' + schema + '/{}" Target="{}"/>'
        listed = "".join(f'<sheet name="{sheet}" r:id="{sheet}"/>' for sheet in sheets)
        links = "".join(
            link.format(sheet, "worksheet", f"worksheets/{sheet}.xml") for sheet in sheets
        )
        root = link.format("book", "officeDocument", "xl/workbook.xml")
        with zipfile.ZipFile(tmp_path / name, "w") as book:
            book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
            book.writestr(
                "xl/workbook.xml",
                f'<workbook xmlns:r="{schema}"><sheets>{listed}</sheets></workbook>',
            )
            book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
            for sheet, rows in sheets.items():
                data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
                book.writestr(
                    f"xl/worksheets/{sheet}.xml",
                    f"<worksheet><sheetData>{data}</sheetData></worksheet>",
                )
        return tmp_path / name

    return workbook
