from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seolbi.plant.periods import find_periods

SEOUL = ZoneInfo("Asia/Seoul")
NOW = datetime(2026, 1, 8, 9, 30, tzinfo=SEOUL)  # a Thursday


def parse_period(text, now):
    return next((mention.period for mention in find_periods(text, now)), None)


@pytest.mark.parametrize(
    ("phrases", "since", "until"),
    [
        ("오늘|today", "2026-01-08", "2026-01-09"),
        ("어제|yesterday|1월 7일|2026.1.7|Jan 7|7 January 2026|수요일", "2026-01-07", "2026-01-08"),
        ("이번 주|이번주|this week", "2026-01-05", "2026-01-12"),
        ("지난주|last week", "2025-12-29", "2026-01-05"),
        ("이번 달|this month|1월", "2026-01-01", "2026-02-01"),
        ("지난달|last month|12월|December|2025-12", "2025-12-01", "2026-01-01"),
        ("작년|last year|2025년|in 2025", "2025-01-01", "2026-01-01"),
        ("2020년 6월|June 2020", "2020-06-01", "2020-07-01"),
        ("작년 3분기|Q3 2025", "2025-07-01", "2025-10-01"),
        (
            "from 2019 to 2023|between 2019 and 2023|2019~2023년|2019년부터 2023년까지",
            "2019-01-01",
            "2024-01-01",
        ),
        ("2020년 11월부터 2월까지", "2020-11-01", "2021-03-01"),
        ("12월 1일부터 10일까지|12/1~12/10", "2025-12-01", "2025-12-11"),
        ("since December|12월 이후", "2025-12-01", "2026-01-09"),
        ("최근 7일|최근 1주|일주일간|past week|last 7 days", "2026-01-01T09:30", "2026-01-08T09:30"),
        ("최근 3시간|last three hours", "2026-01-08T06:30", "2026-01-08T09:30"),
    ],
)
def test_periods(phrases, since, until):
    expected = tuple(datetime.fromisoformat(bound).replace(tzinfo=SEOUL) for bound in (since, until))
    for phrase in phrases.split("|"):
        period = parse_period(phrase, NOW)
        assert (period.since, period.until) == expected, phrase


@pytest.mark.parametrize("text", ["13월", "2월 30일", "2023년부터 2019년까지", "주축 진동", "소요 시간", "May I ask"])
def test_what_is_no_period(text):
    assert parse_period(text, NOW) is None


def test_hours_are_elapsed_time_across_a_clock_change():
    now = datetime(2026, 3, 8, 4, tzinfo=ZoneInfo("America/New_York"))
    period = parse_period("last 3 hours", now)
    assert now.astimezone(UTC) - period.since.astimezone(UTC) == timedelta(hours=3)


WORDS = [
    "최근",
    "지난",
    "2020",
    "년",
    "12",
    "월",
    "31",
    "일",
    "부터",
    "~",
    " ",
    "last",
    "999",
    "weeks",
    "May",
    "어제",
    "전",
]


@given(
    st.lists(st.sampled_from(WORDS), max_size=8).map("".join),
    st.datetimes(datetime(2021, 1, 1), datetime(2040, 1, 1)),
)
def test_a_period_reads_back_from_its_name(text, now):
    now = now.replace(tzinfo=SEOUL)
    for period in filter(None, (mention.period for mention in find_periods(text, now))):
        if period.since.year >= 1900:
            assert parse_period(period.name, now) == period
