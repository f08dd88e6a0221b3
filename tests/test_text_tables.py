"""A table of texts gives every one of its rows, or an error that names the cause."""

import csv
import time
import tracemalloc
import warnings

import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import nte_lit as nl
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


def test_a_first_row_with_a_rare_number_is_not_lost(read):
    with pytest.raises(ValueError, match="--header no"):
        read("superb,5\nfine,3\ndull,1\nokay,3", {"text": "0", "label": "1"})


def test_a_presumed_header_is_named(read):
    assert "'review 0' is taken for the header" in read(unquoted(PLAIN, ","), {"text": "0"}).doubts[0]


TEXTS = ["hello", "Hi, you; me | too", '"Red" cat', 'a 12"', "two\nlines", "crème", "NA", "query", "text"]
CLASSES = [["good", "bad"], ["007", "8"], ["0", "1"], ["query", "target"], ["a, b", "thé"]]
SLIPS = {  # the first four change nothing
    "title": lambda rows: [["Export, of May"], [], *rows],
    "empty rows": lambda rows: [*rows[:3], [], ["", ""], *rows[3:]],
    "second header": lambda rows: [*rows[:5], rows[0], *rows[5:]],
    "empty cells": lambda rows: [*rows[:-1], [*rows[-1], "", ""]],
    "wide row": lambda rows: [*rows, ["a", "b", "c"]],
    "no label": lambda rows: [*rows, ["hello"]],
}


def by_load(path):
    """Its one-hot columns give the texts back."""
    data = nl.load(path, normalize="none", features="text")
    x, y = data.train.base.take(torch.arange(len(data.train) + len(data.test)))
    texts = [data.feature_names[i].removeprefix("text=") for i in x.argmax(1)]
    return texts, [data.class_names[c] for c in y], data.notes


def by_the_classifier(path):
    source = read_source(path, BOTH, None, None)
    return source.inputs, source.labels, source.notes[1:]


def outcome(reader, path):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return reader(path)
    except ValueError as error:
        return str(error)


@settings(seeded, max_examples=60)
@given(
    st.lists(st.sampled_from(TEXTS), min_size=6, max_size=15),
    st.sampled_from(CLASSES),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, None]),
    st.lists(st.sampled_from(list(SLIPS)), max_size=3, unique=True),
)
def test_load_and_the_classifier_agree(tmp_path_factory, texts, classes, delimiter, encoding, newline, quoting, slips):
    """On the rows and the notes, or on the error. With `quoting` None, the file is typed by hand."""
    texts = ["hello", "crème", *texts]
    labels = [classes[i % 2] for i in range(len(texts))]
    rows = [["text", "label"], *map(list, zip(texts, labels))]
    for slip in sorted(slips, key="title".__eq__):
        rows = SLIPS[slip](rows)
    path = tmp_path_factory.getbasetemp() / "both.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        if quoting is None:
            file.write(unquoted(rows, delimiter).replace("\n", newline))
        else:
            csv.writer(file, delimiter=delimiter, lineterminator=newline, quoting=quoting).writerows(rows)
    found = outcome(by_load, path)
    assert found == outcome(by_the_classifier, path)
    if quoting is not None and not {"wide row", "no label"} & {*slips}:
        assert found[:2] == ([" ".join(text.split()) for text in texts], labels)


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
