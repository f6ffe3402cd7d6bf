import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seolbi.messages import SeolbiError
from seolbi.sources.grid import read_rows


def rows_of(folder, data):
    (folder / "table.csv").write_bytes(data)
    return list(read_rows(folder / "table.csv"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_rows_are_numbered_as_a_spreadsheet_shows_them(folder, encoding, delimiter, newline):
    text = '부품 목록\n\n품번|품명|단가\n00450|똠 샾 베어링|"450,000"\n'.replace("|", delimiter)
    assert rows_of(folder, text.replace("\n", newline).encode(encoding)) == [
        (1, ["부품 목록"]),
        (3, ["품번", "품명", "단가"]),
        (4, ["00450", "똠 샾 베어링", "450,000"]),
    ]


def test_an_unclosed_quote_spoils_no_other_row(folder):
    assert rows_of(folder, b'a,b\n1,"x\n2,y\n3,"z"\n')[1:] == [
        (2, ["1", "x"]),
        (3, ["2", "y"]),
        (4, ["3", "z"]),
    ]


def test_a_file_that_is_not_text_is_named(folder):
    with pytest.raises(SeolbiError, match=r"table\.csv is not text"):
        rows_of(folder, bytes(range(256)) * 8)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.lists(st.sampled_from(["축", "a,b", 'a"b', "a\nb", "a;b", "1E87"]), min_size=3, max_size=3)),
    st.sampled_from(",;\t"),
)
def test_written_rows_read_back(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    rows = [["code", "name", "note"], *rows]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert [cells for _, cells in read_rows(path)] == rows
