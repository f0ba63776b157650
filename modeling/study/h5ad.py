"""AnnData's .h5ad: the matrix X, with `obs` as the description of its samples."""

import io
from typing import Any

import numpy as np
import pandas as pd

from modeling.delimited import File, read_bytes
from modeling.errors import InputError
from modeling.limits import check_shape
from modeling.wording import examples


def read_h5ad(file: File) -> pd.DataFrame:
    """Samples × molecules, with the `attrs` of `read_table`."""
    import h5py

    try:
        with h5py.File(io.BytesIO(read_bytes(file))) as data:
            obs, var = data["obs"], data["var"]
            values = _matrix(file.name, data["X"])
            ids, names = (_column(frame, frame.attrs["_index"]) for frame in (obs, var))
            about = [name for name in obs.attrs["column-order"] if name != obs.attrs["_index"]]
            rows = zip(ids, *(_column(obs, name) for name in about), strict=True)
            described = [["sample", *about], *map(list, rows)] if about else []
            others = [*data.get("layers", ()), *["raw"] * ("raw" in data)]
            table = pd.DataFrame(values, ids, names, copy=False)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, TypeError, IndexError):
        raise InputError(
            f"{file.name} cannot be opened as AnnData with a matrix X. "
            "Write it again with anndata 0.7 or later."
        ) from None
    if np.isinf(values).any():
        raise InputError(f"{file.name} has infinite values in X. Give those before the logarithm.")
    notes = [f"{file.name}: the values are X, not {examples(others)}."] if others else []
    table.attrs = {"notes": notes, "described": described}
    return table


def _matrix(file: str, stored: Any) -> np.ndarray:
    if hasattr(stored, "shape"):
        check_shape(file, *stored.shape)
        return stored[:].astype(float)
    from scipy import sparse

    rows, columns = map(int, stored.attrs["shape"])
    check_shape(file, rows, columns)
    kind = {"csr_matrix": sparse.csr_array, "csc_matrix": sparse.csc_array}
    parts = stored["data"][:].astype(float), stored["indices"][:], stored["indptr"][:]
    matrix = kind[stored.attrs["encoding-type"]](parts, shape=(rows, columns))
    matrix.check_format()
    return matrix.toarray()


def _column(frame: Any, name: str) -> list[str]:
    stored = frame[name]
    if "categories" in stored.attrs:  # before anndata 0.8
        return _labels(stored, frame.file[stored.attrs["categories"]])
    if hasattr(stored, "shape"):
        return _text(stored)
    if "codes" in stored:
        return _labels(stored["codes"], stored["categories"])
    return np.where(stored["mask"][:], "", _text(stored["values"])).tolist()


def _labels(codes: Any, categories: Any) -> list[str]:
    labels = [*_text(categories), ""]  # the code -1 is missing
    return [labels[code] for code in codes[:]]


def _text(stored: Any) -> list[str]:
    stored = stored if hasattr(stored, "shape") else stored["values"]
    return [cell.decode() if isinstance(cell, bytes) else str(cell) for cell in stored[:]]
