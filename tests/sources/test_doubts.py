"""No machine may look normal because its alarm was lost or misread."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

IDS = ["CNC-001", "CNC-002", "PRS-001"]
EQUIPMENT = "id,name,state,aliases\nCNC-001,선반,가동,1호기\nCNC-002,머시닝,가동,\nPRS-001,프레스,가동,1호기\n"
HEADER = "equipment,code,message,severity,raised_at,cleared_at\n"
OLD = "CNC-001,E-1,과열,fault,2026-12-01 08:00,2026-12-01 09:00\n"
ACTIVE = "CNC-002,E-4072,주축 진동,fault,2026-12-24 08:00,"


@pytest.fixture
def with_alarms(source_of):
    return lambda text: source_of({"equipment.csv": EQUIPMENT, "alarms.csv": text})


@pytest.mark.parametrize(
    ("row", "doubted"),
    [
        (ACTIVE + "곧", ["CNC-002"]),
        (ACTIVE + "########", ["CNC-002"]),
        (ACTIVE + "9999-12-31 00:00:00", ["CNC-002"]),
        ("CNC-002,E-4072,진동, 과다,fault,2026-12-24 08:00,", ["CNC-002"]),
        ("CNC-002,E-4072,진동, 과다,fault,2026-12-24 08:00", ["CNC-002"]),
        ("CNC-002,E-4072,진동, 과다,,2026-12-24 08:00", ["CNC-002"]),
        ("CNC-002,E-4072,fault,2026-12-24 08:00,", ["CNC-002"]),
        ("CNC-002,E-40", ["CNC-002"]),
        ("CNC-0", IDS),
        (OLD.strip() + ACTIVE, ["CNC-001", "CNC-002"]),
        (ACTIVE.replace("CNC-002", ""), IDS),
        (ACTIVE.replace("CNC-002", "#N/A"), IDS),
        (ACTIVE.replace("CNC-002", "???"), IDS),
        (
            f'CNC-001,E-1,"과열,fault,2026-12-01 08:00,\n{ACTIVE}\nCNC-001,E-2,5",info,2026-12-01,2026-12-02',
            IDS,
        ),
        (OLD.replace("CNC-001", ""), []),
        (OLD.replace("과열", "과열, 심함"), []),
    ],
)
def test_a_skipped_row_casts_doubt_where_it_may_be_active(with_alarms, row, doubted):
    source = with_alarms(f"{HEADER}{OLD}{row}\n{OLD}")
    (file,) = source.info("alarms").files
    assert (file.rows, file.skipped) == (2, 1)
    assert "alarms.csv row 3" in file.problems[0].text("en")
    assert "alarms.csv 3행" in file.problems[0].text("ko")
    assert source.doubts(IDS) == dict.fromkeys(doubted, file.problems[0])


@pytest.mark.parametrize(
    ("row", "code", "severity"),
    [
        (ACTIVE.removesuffix(","), "E-4072", "fault"),
        (ACTIVE + ",", "E-4072", "fault"),
        (ACTIVE + "-", "E-4072", "fault"),
        (ACTIVE + "미해제", "E-4072", "fault"),
        (ACTIVE.replace("2026-12-24 08:00", "어제"), "E-4072", "fault"),
        (ACTIVE.replace("fault", "P1"), "E-4072", None),
        (ACTIVE.replace("E-4072", ""), "", "fault"),
        (ACTIVE.replace("주축", '"주축'), "E-4072", "fault"),
        (ACTIVE.replace("CNC-002", "ｃｎｃ 2"), "E-4072", "fault"),
        (ACTIVE.replace("CNC-002", "머시닝"), "E-4072", "fault"),
    ],
)
def test_an_untidy_active_alarm_is_kept(with_alarms, row, code, severity):
    source = with_alarms(f"{HEADER}{OLD}{row}\n{OLD}")
    assert [(a.equipment, a.code, a.severity) for a in source.active_alarms(IDS)] == [("CNC-002", code, severity)]
    assert source.info("alarms").files[0].rows == 3
    assert source.doubts(IDS) == {}


@pytest.mark.parametrize(
    ("row", "doubted"),
    [
        (ACTIVE + "2026-12-24 07:40", ["CNC-002"]),
        (ACTIVE + "2026-12-24", []),
        (ACTIVE.replace("CNC-002", "1호기"), ["CNC-001", "PRS-001"]),
        (ACTIVE.replace("CNC-002", "CNC-002 주축"), ["CNC-002"]),
        (ACTIVE.replace("CNC-002", "CNC-0O2"), ["CNC-002"]),
        (ACTIVE.replace("CNC-002", "AGV-007"), []),
        (OLD.replace("2026-12-01 08:00", "어제"), []),
    ],
)
def test_a_kept_row_casts_doubt_only_if_it_may_hide_an_alarm(with_alarms, row, doubted):
    source = with_alarms(HEADER + row)
    assert source.info("alarms").files[0].rows == 1
    assert list(source.doubts(IDS)) == doubted


def test_an_alarm_sorted_above_the_header_is_read(with_alarms):
    source = with_alarms(f"{ACTIVE}\n{HEADER}{OLD}")
    assert [alarm.code for alarm in source.active_alarms(None)] == ["E-4072"]


@pytest.mark.parametrize("content", ["", "\n\n", b"\0\1\2\3" * 99, ACTIVE, HEADER + "CNC-002,E-1,,,3/4/26,"])
def test_an_unreadable_alarm_file_casts_doubt_on_all(with_alarms, content):
    source = with_alarms(content)
    assert source.doubts(IDS) == dict.fromkeys(IDS, source.info("alarms").files[0].error)


def test_a_header_alone_means_no_alarms(with_alarms):
    source = with_alarms(HEADER)
    assert (source.info("alarms").files[0].error, source.doubts(IDS)) == (None, {})


def test_history_has_no_active_alarms(with_alarms):
    source = with_alarms("equipment,code,raised_at\nCNC-002,E-1,2026-12-24\n")
    assert not source.info("alarms").has("cleared_at")
    assert source.active_alarms(None) == []


def test_unreadable_equipment_casts_doubt_on_all(source_of):
    source = source_of({"equipment.csv": "name,state\n선반,고장\n", "alarms.csv": HEADER + OLD})
    assert list(source.doubts(["CNC-001"])) == ["CNC-001"]


def test_rival_or_shifted_equipment_rows(source_of):
    source = source_of({"equipment.csv": EQUIPMENT + "cnc-002,,고장,\nCNC-001,,running,\nAGV-1,a,b,고장,\n"})
    assert [machine.id for machine in source.equipment()] == [*IDS, "AGV-1"]
    doubts = source.doubts([*IDS, "AGV-1"])
    assert list(doubts) == ["CNC-002", "AGV-1"]
    assert "가동 / 고장" in doubts["CNC-002"].text("ko")


@settings(
    derandomize=True,
    max_examples=80,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.integers(1, len(ACTIVE)), st.sampled_from([",", '"', ',"', "\n", ",,", None]))
def test_no_stray_mark_or_cut_hides_an_active_alarm(with_alarms, at, mark):
    row = ACTIVE[:at] if mark is None else ACTIVE[:at] + mark + ACTIVE[at:]
    source = with_alarms(f"{HEADER}{OLD}{row}\n{OLD}")
    assert source.active_alarms(["CNC-002"]) or source.doubts(["CNC-002"])
