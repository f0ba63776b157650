"""The model file: a zip of arrays and one JSON document, never a pickle.

Dataclasses are written field by field and rebuilt from their own annotations, so a file cannot name
a class or run code. Renaming or adding a stored field changes the format: raise `VERSION` then.
"""

import json
import math
import os
import zipfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.archive_sizes import check_sizes
from modeling.errors import InputError
from modeling.limits import MAX_COLUMNS, check_zip

VERSION = 1
LONGEST_DOCUMENT = 100 * 10**6  # bytes
T = TypeVar("T")


def save(value: Any, path: str | Path) -> None:
    """Write the whole file or leave the old one."""
    path, writer = Path(path), _Writer()
    document = {"format": _format(type(value)), "version": VERSION, "content": writer.write(value)}
    text = np.frombuffer(json.dumps(document).encode(), np.uint8)
    try:
        with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
            try:
                np.savez(file, document=text, allow_pickle=False, **writer.arrays)
                file.flush()
                os.fsync(file.fileno())
                file.close()
                Path(file.name).replace(path)
            finally:
                Path(file.name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror}.") from error


def load(kind: type[T], path: str | Path) -> T:
    damaged = f"{path} is not a {_format(kind)} file, or is damaged."
    try:
        with zipfile.ZipFile(path) as archive:
            check_zip(str(path), archive)
            reader = _Reader(archive)
            if archive.getinfo("document.npy").file_size > LONGEST_DOCUMENT:
                raise InputError(damaged)
            document = json.loads(reader.array("document").tobytes())
            if document["format"] != _format(kind):
                raise InputError(damaged)
            if document["version"] > VERSION:
                raise InputError(
                    f"{path} was made by a newer CROM3TOP (format {document['version']}; this one "
                    f"reads up to {VERSION}). Update CROM3TOP to open it."
                )
            value = reader.read(kind, document["content"])
            check_sizes(value)
            return value
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path} could not be opened: {error.strerror}.") from error
    except Exception as error:  # zips, arrays and JSON each have many ways to be wrong
        raise InputError(damaged) from error


def _format(kind: type) -> str:
    return f"CROM3TOP {kind.__name__.lower()}"


class _Writer:
    def __init__(self) -> None:
        self.arrays: dict[str, Any] = {}

    def write(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            name = f"array{len(self.arrays)}"
            self.arrays[name] = value
            return name
        if isinstance(value, sparse.csr_array):
            return self.write((value.data, value.indices, value.indptr, value.shape))
        if isinstance(value, pd.DataFrame):
            return {name: self._column(column) for name, column in value.items()}
        if is_dataclass(value):
            return {field.name: self.write(getattr(value, field.name)) for field in fields(value)}
        if isinstance(value, dict):
            return {key: self.write(item) for key, item in value.items()}
        if isinstance(value, tuple | list):
            return [item if isinstance(item, str) else self.write(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    def _column(self, column: pd.Series) -> Any:
        numeric = pd.api.types.is_numeric_dtype(column)
        return self.write(column.to_numpy()) if numeric else column.tolist()


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.unread = set(archive.namelist())

    def array(self, name: str) -> np.ndarray:
        """Numbers only, and no more memory than the zip has declared."""
        self.unread.remove(member := f"{name}.npy")  # one named twice would cost memory twice
        with self.archive.open(member) as file:
            if np.lib.format.read_magic(file) != (1, 0):
                raise ValueError(f"{name} has an unknown header")
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
            size = self.archive.getinfo(member).file_size - file.tell()
            if dtype.kind not in "biuf" or math.prod(shape) * dtype.itemsize != size:
                raise ValueError(f"{name} is not what its header says")
            if max(shape, default=0) > max(size, MAX_COLUMNS):  # as it can be, beside a zero
                raise ValueError(f"{name} is too long")
            file.seek(0)
            return np.lib.format.read_array(file, allow_pickle=False)

    def read(self, kind: Any, stored: Any) -> Any:
        origin, inner = get_origin(kind), get_args(kind)
        if origin is UnionType:
            (kind,) = set(inner) - {NoneType}
            return None if stored is None else self.read(kind, stored)
        if kind is np.ndarray:
            return self.array(stored)
        if kind is sparse.csr_array:
            matrix = sparse.csr_array(tuple(map(self.array, stored[:3])), tuple(stored[3]))
            # SciPy's own check passes over these pointers if the last is zero.
            if (matrix.indptr[1:] < matrix.indptr[:-1]).any():
                raise ValueError("A sparse matrix has rows of negative length")
            matrix.check_format(full_check=True)
            return matrix
        if kind is pd.DataFrame:
            return pd.DataFrame({name: self._column(column) for name, column in stored.items()})
        if isinstance(kind, type) and is_dataclass(kind):
            hints = get_type_hints(kind)
            return kind(**{f.name: self.read(hints[f.name], stored[f.name]) for f in fields(kind)})
        if origin is dict:
            return {key: self.read(inner[1], item) for key, item in stored.items()}
        if origin is tuple:
            return tuple(
                map(str, stored) if inner[0] is str else (self.read(inner[0], i) for i in stored)
            )
        return kind(stored)

    def _column(self, stored: Any) -> Any:
        return self.array(stored) if isinstance(stored, str) else pd.array(stored, dtype="str")
