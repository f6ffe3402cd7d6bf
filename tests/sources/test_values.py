from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seolbi.sources.dates import read_time, settle_order
from seolbi.sources.numbers import read_hours, read_number
from seolbi.sources.words import words

SEOUL = ZoneInfo("Asia/Seoul")
UNITS = words().units
quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def time_of(cell, order="mdy"):
    return read_time(cell, SEOUL, lambda: order).astimezone(SEOUL).replace(tzinfo=None)


@pytest.mark.parametrize(
    ("expected", "cells"),
    [
        ("2026-12-03", ["2026. 12. 3.", "2026년 12월 3일", "20261203", "2026/12/3", "46359", "3-Dec-26"]),
        ("2026-12-03", ["26년 12월 3일 목요일", "2026.12.03(목)", "Thursday, December 3, 2026", "12/3/26"]),
        ("2026-12-03 15:05", ["2026-12-03 오후 3:05", "2026. 12. 3. 오후 3:05:00", "12/3/2026 3:05 PM"]),
        (
            "2026-12-03 15:05",
            ["2026년 12월 3일 오후 3시 5분", "202612031505", "20261203 150500", "46359.628472"],
        ),
        ("2026-12-03 15:05", ["2026-12-03T06:05:00Z", "2026-12-03 01:05-0500", "2026-12-03 15:05 KST"]),
        ("2026-12-03 15:05", ["2026-12-03 06:05:00+00", "1796277900", "２０２６－１２－０３ １５：０５"]),
        ("2026-12-03 00:10", ["2026-12-03 오전 12:10", "Dec 3, 2026 12:10 a.m."]),
        ("2026-12-03 12:10", ["2026-12-03 오후 12:10"]),
        ("2026-12-04", ["2026-12-03 24:00"]),
    ],
)
def test_dates(expected, cells):
    assert [time_of(cell) for cell in cells] == [datetime.fromisoformat(expected)] * len(cells)


@pytest.mark.parametrize(
    "cell",
    [
        "",
        "0",
        "4072",
        "09:30",
        "2026-02-30",
        "2026-12-03 25:00",
        "2026-12-03 1",
        "2026-12-03 오전 15:00",
        "####",
        "1900-01-01",
        "1970-01-01 09:00:00",
        "9999-12-31 23:59:59",
        "0000-00-00 00:00:00",
    ],
)
def test_not_dates(cell):
    with pytest.raises(ValueError):
        time_of(cell)


@pytest.mark.parametrize(
    ("column", "order"),
    [
        (["3/4/26"], None),
        (["3/4/26", "11/24/26 19:00"], "mdy"),
        (["3/4/2026", "24/11/2026"], "dmy"),
        (["26.12.03", "26.12.24"], None),
        (["11/24/2026", "24/11/2026"], None),
        ([f"11/{day}/2026" for day in range(13, 30)] + ["24/11/2026"], "mdy"),
    ],
)
def test_the_column_settles_the_order(column, order):
    assert settle_order(column) == order


@pytest.mark.parametrize(
    "cell",
    ["450,000원", "₩450,000", "\\450,000", "450 000", "45만원", "KRW 450,000.00", "450.000,00", "4.5E+05"],
)
def test_money(cell):
    assert read_number(cell, UNITS["money"]) == 450000


@pytest.mark.parametrize("cell", ["450.000", "4,50,00", "nan", "inf", "3-12", "3~5", "약 3", "5 kg", "."])
def test_not_clear_money(cell):
    with pytest.raises(ValueError):
        read_number(cell, UNITS["money"])


@pytest.mark.parametrize("cell", ["1.5", "1,5", "1.500", "1:30", "01:30:00", "90분", "1시간 30분", "1h30m", "1.5 h"])
def test_hours(cell):
    assert read_hours(cell, UNITS["minutes"]) == 1.5


@quick
@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d %H:%M:%S", "%Y. %m. %d. %p %I:%M:%S", "%Y%m%d%H%M%S", "%m/%d/%y %I:%M:%S %p"]),
)
def test_a_written_time_reads_back(moment, form):
    assert time_of(moment.strftime(form)) == moment.replace(microsecond=0)


@quick
@given(st.integers(-(10**12), 10**12), st.sampled_from(["{}", "{:,}", "{:,}원", "₩{:,}", "{:,}.00"]))
def test_a_written_number_reads_back(number, form):
    assert read_number(form.format(number), UNITS["money"]) == number


@quick
@given(st.text("0123456789 -+./:,년월일오전후시분eTZ원٣²", max_size=30) | st.text(max_size=20))
def test_anything_else_is_a_value_error(cell):
    with suppress(ValueError):
        time_of(cell)
    with suppress(ValueError):
        read_hours(cell, UNITS["minutes"])
    settle_order([cell])
