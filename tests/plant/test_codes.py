import pytest
from hypothesis import given
from hypothesis import strategies as st

from seolbi.plant.codes import CodeBook, normalise

BOOK = CodeBook(["CNC-001", "CNC-0012", "CNC-002", "E00730", "8003[1]", "8003[11]", "SOP-금형교체", "BRG-6205-2RS"])


def found(text, book=BOOK):
    return [code for mention in book.find(normalise(text)) for code in mention.codes]


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("CNC-001의 상태", ["CNC-001"]),
        ("설비CNC-002", ["CNC-002"]),
        ("cnc002랑 ＣＮＣ－００１", ["CNC-002", "CNC-001"]),
        ("CNC–001", ["CNC-001"]),
        ("CNC 002의", ["CNC-002"]),
        ("CNC-0012 beside CNC-001", ["CNC-0012", "CNC-001"]),
        ("normal\nCNC-001\nCNC-002", ["CNC-001", "CNC-002"]),
        ("CNC-001 2개", ["CNC-001"]),
        ("CNC-001-CNC-002", ["CNC-001", "CNC-002"]),
        ("CNC-0013, CNC-001A, CNC-001-B, CNC-001-2, XCNC-001", []),
        ("e730이 떴어", ["E00730"]),
        ("alarm 8003[1]?", ["8003[1]"]),
        ("8003 [11]", ["8003[11]"]),
        ("8003[12]", []),
        ("sop 금형 교체는", ["SOP-금형교체"]),
        ("brg62052rs", ["BRG-6205-2RS"]),
    ],
)
def test_codes_in_running_text(text, codes):
    assert found(text) == codes


def test_leading_zeros_count_only_where_one_code_fits():
    book = CodeBook(["E01", "E001", "E20"])
    assert (book.resolve("E1"), book.resolve("e-01"), book.resolve("E020"), book.resolve("E2")) == (
        None,
        "E01",
        "E20",
        None,
    )


def test_a_near_code_is_suggested_and_never_resolved():
    assert BOOK.resolve("CNC-003") is None
    assert {"CNC-001", "CNC-002"} <= set(BOOK.suggest("CNC-003"))


@given(
    st.from_regex(r"[A-Z]{1,4}", fullmatch=True),
    st.from_regex(r"[0-9]{3,5}", fullmatch=True),
    st.sampled_from(["", "-", " ", "–", "－", "_"]),
    st.sampled_from(["", "의", "에서 났어", "?", ", and"]),
    st.sampled_from([str.lower, str.upper, lambda s: "".join(chr(ord(c) + 0xFEE0) if c.isalnum() else c for c in s)]),
)
def test_any_spelling_finds_the_code_and_never_its_neighbour(letters, digits, dash, particle, respell):
    code, longer = f"{letters}-{digits}", f"{letters}-{digits}7"
    assert found(f"설비{respell(letters + dash + digits)}{particle}", CodeBook([longer, code])) == [code]


@given(st.text())
def test_any_text_yields_only_real_codes(text):
    assert set(found(text)) <= set(BOOK.codes)
