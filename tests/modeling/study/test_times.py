import numpy as np
import pandas as pd
import pytest

from modeling import InputError, Study
from modeling.study.times import read_time, read_times


def times(typed, unit=None):
    sheet = pd.DataFrame({"time": typed, "subject": ["a", "a", "b", "b"][: len(typed)]})
    return read_times(Study("study", sheet.rename(str), {}), unit)


@pytest.mark.parametrize(
    ("typed", "values", "unit"),
    [
        (["-1", "0", "2.5", None], [-1, 0, 2.5, np.nan], ""),
        (["0", "24h", "Day 3", "D3"], [0, 24, 72, 72], "h"),
        ([" d-1 ", "3 dpi", "7", "1,5 days"], [-1, 3, 7, 1.5], "d"),
        (["Week 1", "day_2"], [7, 2], "d"),
        (["T0", "T12"], [0, 12], ""),
        (["2024-02-27", "2024-03-01", "2024/05/01", "2024-05-02 12:00"], [0, 3, 0, 1.5], "d"),
        (["30/01/2024", "02/02/2024"], [0, 3], "d"),
        (["1/30/24", "2/2/24"], [0, 3], "d"),
    ],
)
def test_times_are_read_as_typed(typed, values, unit):
    read = times(typed)
    np.testing.assert_allclose(read.values, values)
    assert read.unit == unit


def test_times_are_put_in_a_models_unit():
    assert times(["D1", "2"], "h").values.tolist() == [24, 48]
    assert [read_time(t, "d") for t in ("36 h", 2, 2.5, "1wk")] == [1.5, 2, 2.5, 7]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["acute", "1"], "'acute' cannot be read.*--static"),
        (["3m"], "'3m' cannot be read"),
        (["1,440"], "cannot be read"),
        (["6h", "D1", "3"], "some with no unit: 3"),
        (["01/02/2024", "03/02/2024"], "day first or month first"),
        (["2024-02-01", "Day 3"], "'Day 3' is not a date"),
    ],
)
def test_doubtful_times_are_refused(typed, message):
    with pytest.raises(InputError, match=message):
        times(typed)
