"""Studies, and reading them from files."""

from modeling.study.assembly import assemble
from modeling.study.folder import read_study, write_study
from modeling.study.kinds import file_kind, layer_name
from modeling.study.sheet import read_sheet
from modeling.study.study import Study
from modeling.study.table import read_table

__all__ = [
    "Study",
    "assemble",
    "file_kind",
    "layer_name",
    "read_sheet",
    "read_study",
    "read_table",
    "write_study",
]
