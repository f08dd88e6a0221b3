"""A table gives the same tensors however it was saved, and a doubtful one says what is in doubt."""

import csv
import io
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import nte_lit as nl

seeded = settings(max_examples=60, deadline=None, derandomize=True, database=None)
LABELS = [["0", "1", "2"], ["3", "7", "10"], ["crème", "thé", "Äpfel"], ["a, b", 'the "c"', "d;e"], ["N", "Y"]]
TITLES = [[], [], ["Survey, second round", ""], ["", '"Two', 'lines"'], ['Pipes of 5" and more', "# by label"]]


@st.composite
def tables(draw):
    """A frame, with the features and labels that it stands for."""
    rng, n, names = np.random.default_rng(draw(st.integers(0, 999))), 24, draw(st.sampled_from(LABELS))
    columns, expected = {"größe": rng.normal(size=n) * 10.0 ** rng.integers(-8, 8, n)}, []
    makers = {
        "count": lambda: rng.integers(-50, 5000, n),
        "member": lambda: rng.permutation(n) % 2 == 0,
        "town": lambda: np.array(["Ely", "Hyde Park", "Rye"])[rng.permutation(n) % 3],
    }
    columns |= {name: makers[name]() for name in draw(st.lists(st.sampled_from(list(makers)), unique=True))}
    for values in columns.values():
        expected.append(values[:, None] == np.unique(values) if values.dtype.kind == "U" else values[:, None])
    frame = pd.DataFrame(columns)
    frame.insert(draw(st.integers(0, len(columns))), "label", np.array(names)[rng.permutation(n) % len(names)])
    return frame, np.concatenate(expected, axis=1, dtype=float)


def rows_of(data):
    """All the features and label names, in the file's order."""
    x, y = data.train.base.take(torch.arange(len(data.train) + len(data.test)))
    return x.numpy(), [data.class_names[c] for c in y]


def assert_loads(source, frame, expected, digits=None, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        x, labels = rows_of(nl.load(source, normalize="none", **options))
    assert labels == frame["label"].tolist()
    assert np.allclose(x, expected, rtol=10.0**-digits if digits else 0, atol=0)


@seeded
@given(
    tables(),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","), ("|", ".")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(TITLES),
    st.sets(st.sampled_from(["index", "blank lines", "empty rows", "second header"])),
)
def test_text(table, marks, encoding, newline, quoting, title, extras):
    (frame, expected), (delimiter, decimal) = table, marks
    lines = frame.to_csv(sep=delimiter, decimal=decimal, quoting=quoting, index="index" in extras).splitlines()
    lines[9:9] = lines[:1] * ("second header" in extras)
    lines[5:5] = [""] * ("blank lines" in extras) + [delimiter * frame.shape[1]] * ("empty rows" in extras)
    lines[:0] = title
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "table.csv")).write_bytes(newline.join(lines).encode(encoding))
        assert_loads(path, frame, expected)


@settings(seeded, max_examples=15)
@given(tables(), st.booleans(), st.integers(0, 3))
def test_other_formats(table, index, first_row):
    frame, expected = table
    assert_loads(frame, frame, expected)
    assert_loads(frame.convert_dtypes().astype({"label": "category"}), frame, expected)
    with tempfile.TemporaryDirectory() as folder:
        frame.sample(frac=1, random_state=0).sort_index().to_parquet(Path(folder, "t.parquet"), index=index)
        assert_loads(Path(folder, "t.parquet"), frame, expected)
        frame.to_excel(Path(folder, "t.xlsx"), index=index, startrow=first_row)
        assert_loads(Path(folder, "t.xlsx"), frame, expected, digits=14)  # a workbook holds 15 digits


@settings(seeded, max_examples=25)
@given(tables(), st.booleans())
def test_no_header(table, from_the_end):
    frame, expected = table
    position = frame.columns.get_loc("label") - frame.shape[1] * from_the_end
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "table.csv"), header=False, index=False)
        assert_loads(path, frame, expected, label=position)


@pytest.fixture
def written(tmp_path):
    def write(header, row, last="", encoding="utf-8"):
        lines = [header, *map(row, range(60)), last]
        (path := tmp_path / "table.csv").write_bytes("\n".join(lines).encode(encoding))
        return path

    return write


def test_choosing_columns(written):
    path = written("id,a,b,c,kind", lambda i: f"{i},{i % 7},{i % 5},{i % 3},{'uv'[i % 2]}")
    for options, features in [
        ({}, "a b c"),
        ({"drop": "B"}, "a c"),
        ({"drop": [1, -2]}, "b"),
        ({"features": ["c", 0]}, "c id"),
    ]:
        data = nl.load(path, label="kind", **options)
        assert data.feature_names == features.split()
    assert repr(data) == "Data(48 training and 12 test rows; 2 features: 'c', 'id'; label: 'kind'; 2 classes: 'u', 'v')"


def test_an_unusual_encoding_is_named(written):
    def row(i):
        return f"{i % 7},{['да', 'нет'][i % 2]}"

    path = written("a,label", row, encoding="cp1251")
    assert "read as cp1252" in repr(nl.load(path))
    assert nl.load(path, encoding="cp1251").class_names == ["да", "нет"]
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert not nl.load(written("a,label", row, encoding=encoding)).notes


def test_spellings_are_one_class(written):
    data = nl.load(written("a,label", lambda i: f"{i % 7},{['cat', 'Cat', 'dog', 'cat'][i % 4]}"))
    assert rows_of(data)[1] == ["cat", "cat", "dog", "cat"] * 15 and "'Cat' as 'cat'" in repr(data)


ROWS = np.arange(120)
SPREAD = np.random.default_rng(0).permutation(10**5)[:120]
IDENTIFIERS = {
    "customer_id": ROWS,
    "CustomerID": SPREAD,
    "userid": SPREAD,
    "listingid": 5000 + ROWS,
    "ID number": SPREAD * 1.0,
    "Order No.": SPREAD,
    "patient": ROWS + 1,
    "patient_id": [f"P{i // 3}" for i in ROWS],
    "subject_id": ROWS // 20,  # few, yet each has one label
    "ticket id": [None, *SPREAD[1:]],
}
FEATURES = {
    "paid": SPREAD,
    "loan": SPREAD,
    "price index": SPREAD,
    "number of visits": SPREAD,
    "id_ratio": SPREAD / 7,
    "has_id": ROWS // 60,
    "store_id": ROWS % 5,
    "zip code": ROWS % 30,
}


@pytest.mark.parametrize("name", IDENTIFIERS)
def test_an_identifier_is_left_out(name):
    frame = pd.DataFrame({name: IDENTIFIERS[name], "a": ROWS % 7, "label": ROWS // 60})
    with pytest.warns(UserWarning, match=f"'{name}' is left out"):
        data = nl.load(frame)
    assert data.feature_names == ["a"] and name in repr(data)
    assert nl.load(frame.dropna(), features=[name, "a"]).feature_names[0].startswith(name)


@pytest.mark.filterwarnings("error")
def test_features_with_such_names_stay():
    assert nl.load(pd.DataFrame(FEATURES | {"label": ROWS // 60})).feature_names == list(FEATURES)


@pytest.mark.filterwarnings("error")
def test_two_spellings_of_a_number_are_one_value():
    stores = [f"{row % 10}.0" if row % 20 < 10 else f"{row % 10}" for row in ROWS]
    frame = pd.DataFrame({"store_id": stores, "a": ROWS % 7, "label": ROWS // 60})
    assert nl.load(frame).feature_names == ["store_id", "a"]


def test_a_row_of_sums_is_left_out(written):
    with pytest.warns(UserWarning, match="line 62 is the sum"):
        data = nl.load(written("a,b,label", lambda i: f"{i % 7},{i % 5},{i % 2}", "174,120,30"))
    assert data.class_names == ["0", "1"]


def test_the_sheet_with_the_table_is_found(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["A survey"]}).to_excel(book, sheet_name="Read me", index=False)
        pd.DataFrame({"a": ROWS % 7, "label": ROWS % 2}).to_excel(book, sheet_name="Answers", index=False)
    with pytest.warns(UserWarning, match="only the sheet 'Answers' is read"):
        assert nl.load(tmp_path / "book.xlsx").feature_names == ["a"]


def test_years_may_be_a_header(written):
    path = written("2019,2020,kind", lambda i: f"{i % 7},{i % 5},{'uv'[i % 2]}")
    with pytest.raises(ValueError, match="line 1 .* could be the header or data"):
        nl.load(path, label=-1)
    assert nl.load(path, label=-1, header=True).feature_names == ["2019", "2020"]


DOUBTS = {
    "'007', '7' are written differently": ("a,label", lambda i: f"{i % 7},{['007', '7', '8'][i % 3]}"),
    "fractions.*gaussian": ("a,label", lambda i: f"{i % 7},{i % 4 / 2}"),
    "may separate thousands": ("count;label", lambda i: f"{'2.622' if i % 2 else '1.957'};{i % 3}"),
    "'year' goes up by one": ("year,a,label", lambda i: f"{1960 + i},{i % 7},{i % 2}"),
    "'name' is left out": ("name,a,label", lambda i: f"p{i}x,{i % 7},{i % 2}"),
    "row of totals": ("a,label", lambda i: f"{i % 7},{'uv'[i % 2]}", "174,Total"),
}


@pytest.mark.parametrize("said", DOUBTS)
def test_doubts(said, written):
    with pytest.warns(UserWarning, match=said) as caught:
        nl.load(written(*DOUBTS[said]))
    assert len(caught) == 1


REFUSALS = {
    "could be any of 'y', 'cluster'": ("x,y,cluster", lambda i: f"{i % 7},{i % 5},{i % 2}"),
    "could be any of 'label', 'target'": ("a,target,label", lambda i: f"{i % 7},{i % 3},{i % 2}"),
    "'NA', on 3 of the examples": ("a,label", lambda i: f"{i % 7},{'NA' if i % 20 == 7 else i % 2}"),
    "may separate thousands": ("count;label", lambda i: f"{'2.622' if i % 2 else 957};{i % 3}"),
    "it has 'colour', 'kind'": ("colour,kind", lambda i: f"{'rgb'[i % 3]},{'target' if i == 5 else 'uv'[i % 2]}"),
    "line 11 has no label": ("a,b,label", lambda i: f'1,"{"two" + chr(10) * (i < 2)}lines",{"" if i == 7 else i % 2}'),
    "no header names label": ("age,smoker,outcome", lambda i: f"{30 + i},{'NY'[i % 4 == 3]},{i % 2}"),
    "line 9, column a: no value": ("a,b,label", lambda i: f"{'' if i == 7 else i % 7},1,{i % 2}"),
    "line 9, column a: '3 kg' is not a plain number": ("a,label", lambda i: f"{'3 kg' if i == 7 else i % 7},{i % 2}"),
    "line 9 has 3 fields": ("a,label", lambda i: f"{i % 7},{i % 2}{',5' * (i == 7)}"),
    "line 9 has no label": ("a,label", lambda i: f"{i % 7},{'' if i == 7 else i % 2}"),
    "decimal mark is unclear": ("a;b;label", lambda i: f"{i},5;{i}.25;{i % 2}"),
    'likelihood="gaussian"': ("a,label", lambda i: f"{i % 7},{i / 7}"),
    "two columns are named": ("label,a,label", lambda i: f"{i % 3},{i % 7},{i % 2}"),
}


@pytest.mark.parametrize("said", REFUSALS)
def test_refusals(said, written):
    with pytest.raises(ValueError, match=said):
        nl.load(written(*REFUSALS[said]))


def test_slow_libraries_wait_for_a_file_that_needs_them():
    slow = {"pandas", "sklearn", "torchvision", "transformers"}
    program = f"import sys, nte_lit.data.load, nte_lit.data.tasks; assert not {slow} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_buffer_is_refused_by_name():
    with pytest.raises(TypeError, match="a name, a path or a pandas DataFrame"):
        nl.load(io.StringIO("a,label\n1,0\n"))


def test_ragged_and_wrapped_rows(written):
    """Late rows may end in empty cells, and a quoted cell may hold a line break."""
    for extra in range(12):
        path = written('a,"weight\n(kg)",label', lambda i: f"{i % 7},{i % 5},{i % 2}{',' * extra * (i > 40)}")  # noqa: B023
        data = nl.load(path, normalize="none")
        assert data.feature_names == ["a", "weight (kg)"]
        assert rows_of(data)[0].tolist() == [[i % 7, i % 5] for i in range(60)]
