"""A table of texts gives every one of its rows, or an error that names the cause."""

import csv
import time
import tracemalloc

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nte_lit.data.sources import read_source

BOTH, TEXT = {"text": None, "label": None}, {"text": None}
seeded = settings(max_examples=100, deadline=None, derandomize=True, database=None)
PLAIN = [(f"review {i}", ["good", "bad"][i % 2]) for i in range(12)]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(content, given=BOTH, header=None):
        path.write_text(content, encoding="utf-8")
        return read_source(path, given, header, None)

    return read


def unquoted(rows, delimiter):
    return "".join(delimiter.join(row) + "\n" for row in rows)


def texts_of(alphabet):
    return st.lists(st.text(alphabet, max_size=6).filter(str.strip), min_size=1, max_size=8)


@seeded
@given(texts_of('ab ",;\t|\n'), st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_quoted_tables(read, texts, delimiter, quoting):
    frame = pd.DataFrame(PLAIN + [(text, "good") for text in texts], columns=["text", "label"])
    expected = [" ".join(text.split()) for text in frame["text"]]
    found = read(frame.to_csv(sep=delimiter, quoting=quoting, index=False))
    assert found.inputs == expected and found.labels == frame["label"].tolist()
    assert read(frame[["text"]].to_csv(sep=delimiter, quoting=quoting, index=False), TEXT).inputs == expected


@seeded
@given(st.lists(st.sampled_from(['"Wow', 'a 12"', '"Red" cat', 'so "so"', "Hi, you", 'a ""b', "ok"])), st.booleans())
def test_a_tsv_without_quoting(read, texts, label_first):
    rows = [("text", "label"), *PLAIN, *[(text, "good") for text in texts]]
    found = read(unquoted([row[::-1] if label_first else row for row in rows], "\t"))
    assert list(zip(found.inputs, found.labels)) == rows[1:] and not found.doubts


@pytest.mark.parametrize("delimiter", ",;")
def test_marks_that_join_the_lines_of_a_csv(read, delimiter):
    rows = [("text", "label"), *PLAIN[:3], ('"Wow', "good"), *PLAIN[3:], ('a 12"', "bad")]
    with pytest.raises(ValueError, match="quotation mark on line 5 is closed on line 15"):
        read(unquoted(rows, delimiter))


def test_one_column_is_read_as_two_are(read):
    cells = ['"Red" cat', '"never closed', '"a, ""b"""', '"' + "long " * 50000 + '"', "text", "NA", "007"]
    two = read(unquoted([("text", "label"), *[(cell, "good") for cell in cells]], ","))
    assert two.inputs[:3] == ['"Red" cat', '"never closed', 'a, "b"'] and len(two.inputs) == 7
    assert read("\n".join(["text", *cells]), TEXT).inputs == two.inputs


@pytest.mark.parametrize("name", ["query", "Message", "target", "intent", "label"])
@pytest.mark.parametrize("place", [0, 1, 7])
def test_a_class_with_a_columns_name(read, name, place):
    rows = [*PLAIN[:place], ("odd one", name), *PLAIN[place:]]
    with pytest.raises(ValueError, match="its first row has 'review', 'type'"):
        read(unquoted([("review", "type"), *rows], ","))
    for header, choice in [(("text", "type"), BOTH), (("review", "type"), {"text": "review", "label": None})]:
        found = read(unquoted([header, *rows], ","), choice)
        assert list(zip(found.inputs, found.labels)) == rows
    with pytest.raises(ValueError, match="--header no"):
        read(unquoted([*rows, ("another", name)], ","))


def test_a_class_called_query_in_a_few_rows(read):
    with pytest.raises(ValueError, match="--header no"):
        read("hello there,query\nsend two more,order\nwhere is it,query")


def test_columns_by_number_do_not_lose_the_first_row(read):
    numbers = {"text": "0", "label": "1"}
    with pytest.raises(ValueError, match="--header no"):
        read(unquoted(PLAIN, ","), numbers)
    assert len(read(unquoted(PLAIN, ","), numbers, header=False).inputs) == len(PLAIN)


def test_titles_are_named(read):
    found = read("Export of May\n\n" + unquoted([("text", "label"), *PLAIN], ","))
    assert len(found.inputs) == len(PLAIN) and "'Export of May'" in found.notes[-1]


@pytest.mark.parametrize("place", [0, 2000])
@pytest.mark.parametrize("delimiter", ",\t")
def test_commas_cost_no_more_than_letters(read, place, delimiter):
    def peak(word):
        rows = [("text", "label"), *PLAIN * 200]
        rows.insert(1 + place, (f'"{word * 2000}"' if delimiter == "," else word * 2000, "good"))
        tracemalloc.start()
        try:
            assert len(read(unquoted(rows, delimiter)).inputs) == 2401
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak("a,") < 1.5 * peak("ab")


@pytest.mark.parametrize("filler", ['"', ' "', '""x', " "])
def test_marks_take_linear_time(read, filler):
    start = time.process_time()
    read(f'text\tlabel\n"a{filler * 10**5}b\tgood\n')
    assert time.process_time() - start < 3
