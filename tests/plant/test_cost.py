import pytest
from hypothesis import given
from hypothesis import strategies as st

from seolbi.plant.codes import CodeBook
from seolbi.plant.cost import Need, hours_in, known_sum, needs_in

PARTS = CodeBook(["BRG-002", "BRG-0022", "OIL-01", "100", "FAN"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("BRG-002 x2", {"BRG-002": 2}),
        ("BRG-002×2", {"BRG-002": 2}),
        ("BRG-002x2", {"BRG-002": 2}),
        ("주축 베어링(BRG-002) × 2", {"BRG-002": 2}),
        ("BRG-002 2개를 교체한다", {"BRG-002": 2}),
        ("BRG-002(주축 베어링) 2 EA", {"BRG-002": 2}),
        ("Replace 2 x BRG-002 and OIL-01", {"BRG-002": 2, "OIL-01": 1}),
        ("BRG-002 2개 OIL-01", {"BRG-002": 2, "OIL-01": 1}),
        ("BRG-002, OIL-01 3개", {"BRG-002": 1, "OIL-01": 3}),
        ("| BRG-002 | 베어링 | 4 |", {"BRG-002": 4}),
        ("BRG-002 (25 x 52 mm)", {"BRG-002": 1}),
        ("BRG-002는 6개월마다 교체", {"BRG-002": 1}),
        ("BRG-002를 빼고 볼트 8개를 조인다", {"BRG-002": 1}),
        ("BRG-002를 본다.\n새 BRG-002 x2를 넣는다. BRG-002를 닦는다", {"BRG-002": 2}),
        ("100 rpm에서 fan 소리를 듣는다", {}),
    ],
)
def test_parts_and_quantities(text, expected):
    assert {need.code: need.quantity for need in needs_in(text, "", PARTS)} == expected


def test_a_part_that_the_table_lacks_is_kept_as_unlisted():
    field = "OIL-01 ISO VG32, SEAL-9 x2, 100"
    assert needs_in(field, field, PARTS) == [Need("OIL-01"), Need("SEAL-9", 2, listed=False), Need("100")]


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("3시간 30분", 3.5),
        ("90분", 1.5),
        ("1.5 h", 1.5),
        ("1h30m", 1.5),
        ("약 2시간 반 (2명)", 2.5),
        ("2~3시간", 3),
        ("30분 ~ 1시간", 1),
        ("2 hours (cooling takes 10 min)", 2),
        ("1:15", 1.25),
        ("3", None),
        ("", None),
    ],
)
def test_hours(text, hours):
    assert hours_in(text) == hours


def test_a_bare_number_takes_the_unit_of_its_label():
    labels = ["소요시간(분)", "Time [h]", "Hours", "소요 시간"]
    assert [hours_in("90", f"원인: 마모\n{label}: 90") for label in labels] == [1.5, 90, 90, None]


def test_nothing_known_is_not_zero():
    assert (known_sum([None]), known_sum([0, None]), known_sum([1, None, 2])) == (None, 0, 3)


@given(st.text(alphabet="BRG-02 x×개,.()|\nOIL1", max_size=40))
def test_any_text_names_each_real_part_at_most_once(text):
    codes = [need.code for need in needs_in(text, "", PARTS)]
    assert len(codes) == len(set(codes)) and set(codes) <= set(PARTS.codes)
