"""Files that earlier releases wrote, from simulated studies, must open and answer as they did."""

import io
import json
import zipfile

import numpy as np
import pytest

from modeling import InputError, load_model
from scripts.write_format_fixtures import MODELS, current_fixtures, differences, model_answers


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.crom3top")), ids=lambda path: path.stem)
def test_a_stored_model_answers_as_it_did(path):
    recorded = json.loads(path.with_suffix(".json").read_text())
    assert differences(recorded, model_answers(load_model(path))) == []


def test_every_current_format_has_a_fixture():
    assert [path.name for path in current_fixtures().values() if not path.exists()] == []


def test_a_changed_answer_is_noticed():
    recorded = {"a": [0.5, "x"], "b": {"c": 1}}
    assert differences(recorded, {"a": (0.5 + 1e-12, "x"), "b": {"c": 1}, "new": 0}) == []
    assert len(differences(recorded, {"a": [0.501, "x"]})) == 2


@pytest.fixture
def parts():
    """A model file's arrays and its document, to be spoiled."""
    with np.load(current_fixtures()["timed"]) as file:
        arrays = dict(file)
    return arrays, json.loads(arrays.pop("document").tobytes())


def written(folder, arrays, document):
    np.savez(
        folder / "m.npz", document=np.frombuffer(json.dumps(document).encode(), "u1"), **arrays
    )
    return folder / "m.npz"


def response(document):
    return document["content"]["predictor"]["parameters"]["responses"][0]


def test_a_newer_model_is_refused(parts, tmp_path):
    arrays, document = parts
    assert load_model(written(tmp_path, arrays, document)).has_time
    with pytest.raises(InputError, match="newer CROM3TOP"):
        load_model(written(tmp_path, arrays, document | {"version": 99, "content": "unknown"}))


@pytest.mark.parametrize(
    "fault",
    ["short", "pickled", "text", "named twice", "wide", "column", "pointers", "edge", "module"],
)
def test_a_model_whose_parts_disagree_is_refused(parts, tmp_path, fault):
    arrays, document = parts
    own, content = response(document), document["content"]
    _, columns, pointers, shape = own["effects"]
    match fault:
        case "short":
            arrays[own["noise"]] = arrays[own["noise"]][1:]
        case "pickled" | "text":
            arrays[own["noise"]] = arrays[own["noise"]].astype(str if fault == "text" else object)
        case "named twice":
            own["noise"] = own["intercepts"]
        case "wide":
            shape[1] = 10**12
        case "column":
            arrays[columns][0] = 10**6
        case "pointers":
            arrays[pointers][1:] = [10**6, *[0] * (shape[0] - 1)]
        case "edge":
            arrays[content["edges"]["source_index"]][0] = 10**6
        case "module":
            arrays[content["modules"]["clusters"]["assignment"]][0] = 10**6
    with pytest.raises(InputError, match="damaged"):
        load_model(written(tmp_path, arrays, document))


@pytest.mark.parametrize("shape", [(10**12,), (0, 10**12)])
def test_a_header_cannot_claim_memory(parts, tmp_path, shape):
    arrays, document = parts
    name = document["content"]["start"]["settled"]["fingerprints"]
    del arrays[name]
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    with zipfile.ZipFile(path := written(tmp_path, arrays, document), "a") as archive:
        archive.writestr(f"{name}.npy", file.getvalue())
    with pytest.raises(InputError, match="damaged"):
        load_model(path)
