"""Studies, and reading them from files."""

from modeling.study.annotation import read_annotation
from modeling.study.assembly import assemble
from modeling.study.folder import read_study, write_study
from modeling.study.joining import join_studies
from modeling.study.kinds import file_kind, layer_name
from modeling.study.orthologs import read_orthologs
from modeling.study.renaming import model_name, renamed_for
from modeling.study.sheet import read_sheet
from modeling.study.study import Study
from modeling.study.table import read_table

__all__ = [
    "Study",
    "assemble",
    "file_kind",
    "join_studies",
    "layer_name",
    "model_name",
    "read_annotation",
    "read_orthologs",
    "read_sheet",
    "read_study",
    "read_table",
    "renamed_for",
    "write_study",
]
