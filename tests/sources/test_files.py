import os
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from pydantic import ValidationError

from seolbi.plant.records import Alarm, Equipment, Part, WorkOrder
from seolbi.sources import discovery
from seolbi.sources.discovery import has_tables
from seolbi.sources.files import FileSource
from seolbi.sources.mapping import TableMapping
from seolbi.sources.protocol import AlarmCount, Where, WorkCount

SEOUL = ZoneInfo("Asia/Seoul")
PLANT = {
    unicodedata.normalize("NFD", "설비.csv"): (
        "설비 현황\n출력일,2026-12-24\n\n설비 코드,설비명,Line,모델,설비종류,상태,가동률(%),별칭,비고\n"
        "CNC-001,선반,A,LT-2,선반,가동 중,87%,1호기|작은 선반,\nCNC-002,머시닝,A,VM-5,MCT,수상함,,,\n"
    ).encode("cp949"),
    "ALARMS.CSV": (
        "설비코드,알람코드,알람내용,등급,발생일시,해제일시\n"
        "cnc 001,E-1,과열,경알람,2026-11-30 오후 11:59,2026-12-01 00:10\n"
        "CNC-001,e1,,경고,2026-12-01 00:00,2026-12-01 01:00\n"
        "CNC-001,e1,,경고,2026-12-01 00:00,2026-12-01 01:00\n"
        "AGV-7,00450,충돌,,2026-12-02T00:00:00Z,\n,,,,,\n합계,4,,,,\n※ 매일 갱신\n"
    ),
    "재고.tsv": (
        "품번\t품명\t현재고\t안전재고\t단가\t납기\t대체품\n1E87\t베어링\t2개\t3\t450,000원\t2주\t3-12\n"
        "3-12\t씰\t0\t\t문의\t5\t-\n합 계\t\t2\t\t\t\t\n"
    ).encode("utf-16"),
    "Work Orders.csv": (
        "작업번호;설비;작업일;작업구분;알람코드;작업시간(분);비용(천원)\n"
        "W1;1호기;20261203;고장수리;E 1;90;1,200\nW2;CNC-001;2026. 12. 4.;사후정비;E-1;2:00;\n"
        "W3;CNC-002;;개조;;;\n"
    ),
}


def at(*parts):
    return datetime(*parts, tzinfo=SEOUL)


def error_of(source, table):
    (error,) = [file.error for file in source.info(table).files if file.error]
    assert error.text("ko")
    return error.text("en")


def test_a_korean_plant_reads_as_a_clean_one(source_of):
    source = source_of(PLANT)
    assert list(source.equipment()) == [
        Equipment("CNC-001", "선반", "A", "LT-2", "선반", "running", "가동 중", 87, ("1호기", "작은 선반")),
        Equipment("CNC-002", "머시닝", "A", "VM-5", "MCT", None, "수상함"),
        Equipment("AGV-7", listed=False),
    ]
    assert list(source.parts()) == [
        Part("1E87", "베어링", 2, 3, 450000, "", 14, "3-12"),
        Part("3-12", "씰", 0, lead_days=5),
    ]
    assert source.active_alarms(None) == [Alarm("AGV-7", "00450", "충돌", None, at(2026, 12, 2, 9))]
    assert source.work_orders(Where(until=at(2026, 12, 4))) == [
        WorkOrder("CNC-001", "W1", at(2026, 12, 3), "corrective", "", "E-1", 1.5, 1200000)
    ]
    assert source.alarm_codes() == {"E-1": "과열", "00450": "충돌"}
    assert list(source.work_types()) == ["corrective", "개조"]
    assert source.doubts(["CNC-001"]) == {}


def test_info_says_how_each_file_was_read(source_of):
    source = source_of(PLANT)
    (equipment,), (parts,) = source.info("equipment").files, source.info("parts").files
    assert (equipment.name, equipment.rows, equipment.ignored_columns) == ("설비.csv", 2, ("비고",))
    assert equipment.columns["id"] == "설비 코드"
    assert '설비.csv 6행: 상태 값 "수상함"' in equipment.problems[0].text("ko")
    assert (parts.skipped, len(parts.problems)) == (0, 1)
    assert '재고.tsv row 3: 단가 "문의"' in parts.problems[0].text("en")


def test_filters_and_counts_join_spellings(source_of):
    source = source_of(PLANT)
    assert source.count_alarms(Where(code="ｅ－１")) == [AlarmCount("CNC-001", "E-1", "warning", 3)]
    assert len(source.alarms(Where(["CNC-001"], since=at(2026, 12, 1)))) == 2
    assert len(source.alarms(Where(until=at(2026, 12, 1)))) == 1
    assert [alarm.code for alarm in source.alarms(Where(), limit=2)] == ["00450", "E-1"]
    assert [alarm.code for alarm in source.alarms(Where(severity="fault"))] == ["00450"]
    assert source.alarms(Where(equipment=[])) == source.alarms(Where(code="E-9")) == []
    assert source.count_work_orders(Where()) == [
        WorkCount("CNC-001", "corrective", "E-1", 2, 1, 1200000),
        WorkCount("CNC-002", "개조", "", 1, 0, None),
    ]
    assert [order.id for order in source.work_orders(Where(type="corrective"))] == ["W2", "W1"]


def test_dates_and_clocks_in_columns_of_their_own(source_of):
    text = "설비명,코드,발생일자,발생시간,해제일자,해제시간\n선반,E-1,2026-12-03,오후 3:05,,\n"
    assert source_of({"알람.csv": text}).active_alarms(None) == [Alarm("선반", "E-1", raised_at=at(2026, 12, 3, 15, 5))]


def test_without_a_list_machines_take_their_names_from_other_tables(source_of):
    source = source_of({"alarms.csv": "설비명,code\n선반,E-1\n", "work_orders.csv": "설비코드,설비명\nL-1,선반\n"})
    assert list(source.equipment()) == [Equipment("L-1", "선반", listed=False)]
    assert source.alarms(Where())[0].equipment == "L-1"
    assert source.info("equipment") is None


def test_an_unquoted_comma_does_not_become_a_price(source_of):
    source = source_of({"parts.csv": "code,price,location,substitute\nA,1,x,\nB,450,000,x,\nC,2,x,\na,3,x,\n"})
    assert [part.code for part in source.parts()] == ["A", "C"]
    assert source.info("parts").files[0].skipped == 2


def test_a_mapping_names_file_columns_values_and_date_order(source_of):
    files = {"sap.csv": "EQUNR,GLTRI,PLANNED\nP-1,3/4/26,true\n"}
    block = {"file": "SAP.csv", "columns": {"equipment": "EQUNR", "date": "GLTRI", "type": "PLANNED"}}
    error = error_of(source_of(files, work_orders=block), "work_orders")
    assert "GLTRI" in error and "date_order" in error
    block |= {"date_order": "dmy", "values": {"type": {"TRUE": "preventive"}}}
    assert source_of({}, work_orders=block).work_orders(Where()) == [
        WorkOrder("P-1", date=at(2026, 4, 3), type="preventive")
    ]


@pytest.mark.parametrize(
    ("files", "block", "expected"),
    [
        (
            {"parts.csv": "MATNR,stock\nA,1\n"},
            {},
            "parts.csv has no code (품번) column. Its columns: MATNR, stock",
        ),
        ({"parts.csv": "code\nA\n"}, {"columns": {"price": "PREIS"}}, 'no column "PREIS"'),
        ({"parts.csv": "code\nA\n"}, {"columns": {"prize": "code"}}, "prize, in columns"),
        ({"parts.csv": "code\nA\n"}, {"file": "erp.csv"}, "does not exist. Files there: parts.csv"),
        ({"parts.csv": "code,stock,stock\nA,1,2\n"}, {}, 'more than one column "stock"'),
        ({"parts.csv": "code\nA\n", "재고.csv": "code\nB\n"}, {}, "none was read: parts.csv, 재고.csv"),
        ({"부품.xlsx": b"PK"}, {}, "not really a .xlsx file"),
        ({}, {"date_order": "mdy"}, "Add parts.csv"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(source_of, files, block, expected):
    source = source_of(files, parts=block)
    assert expected in error_of(source, "parts")
    assert not source.parts()


@pytest.mark.parametrize("block", [{"fiel": "a"}, {"date_order": "md"}, {"values": {"state": {"1": "on"}}}])
def test_a_wrong_mapping_is_refused(block):
    with pytest.raises(ValidationError):
        TableMapping(**block)


def test_has_tables(folder):
    for name in ("notes.csv", "~$설비.xlsx", "._alarms.csv", "equipment.md"):
        (folder / name).touch()
    assert not has_tables(folder) and not has_tables(folder / "nowhere")
    (folder / "설비.CSV").touch()
    assert has_tables(folder)


def test_only_what_changed_is_read_again(source_of, folder, monkeypatch):
    source = source_of(PLANT)
    equipment, codes, version = source.equipment(), source.alarm_codes(), source.info("parts").version
    read, read_rows = [], discovery.read_rows
    monkeypatch.setattr(discovery, "read_rows", lambda path: read.append(path.name) or read_rows(path))
    (folder / "재고.tsv").write_text("code\nB-1\n")
    source.refresh()
    assert list(source_of({}).parts()) == list(source.parts()) == [Part("B-1")]
    assert read == ["재고.tsv"]
    assert source.equipment() is equipment and source.alarm_codes() is codes
    assert source.info("parts").version != version
    (folder / "재고.tsv").unlink()
    source.refresh()
    assert (source.info("parts"), source.parts()) == (None, ())


def test_another_time_zone_reads_times_again(source_of):
    source_of(PLANT)
    (order,) = source_of({}, zone="UTC").work_orders(Where(code="E-1"), limit=1)
    assert order.date.isoformat() == "2026-12-04T00:00:00+00:00"


@pytest.mark.parametrize("intact_bytes", [None, 0, 4096])
def test_an_index_lost_after_refresh_loses_no_alarm(source_of, tmp_path, intact_bytes):
    source, path = source_of(PLANT), tmp_path / "index" / "tables.sqlite"
    if intact_bytes is None:
        shutil.rmtree(path.parent)
    else:
        path.write_bytes(path.read_bytes()[:intact_bytes].ljust(path.stat().st_size, b"x"))
    assert [alarm.code for alarm in source.active_alarms(None)] == ["00450"]


def test_threads_and_sources_share_an_index(source_of):
    first = source_of(PLANT)

    def active(turn):
        source = first if turn % 2 else source_of({})
        source.refresh()
        return len(source.active_alarms(None))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(active, range(12))) == [1] * 12


@pytest.mark.skipif("SEOLBI_OUTSIDE_DATA" not in os.environ, reason="needs SEOLBI_OUTSIDE_DATA")
def test_real_chiller_exports(tmp_path):
    mappings = {
        "alarms": TableMapping(file="alert_events.csv", columns={"code": "rule_id"}),
        "work_orders": TableMapping(
            file="all_wo_with_code_component_events.csv",
            columns={"date": "actual_finish", "type": "preventive"},
            values={"type": {"TRUE": "preventive", "FALSE": "corrective"}},
        ),
    }
    folder = Path(os.environ["SEOLBI_OUTSIDE_DATA"]) / "chillers"
    source = FileSource(folder, tmp_path, timezone=SEOUL, mappings=mappings)
    files = [source.info(table).files[0] for table in mappings]
    assert [(file.rows, file.skipped, file.problems) for file in files] == [(1466, 0, ()), (4249, 0, ())]
    orders = source.work_orders(Where(["CWC04013"], at(2017, 1, 1), at(2018, 1, 1)))
    assert (len(orders), sum(order.type == "preventive" for order in orders)) == (33, 31)
    assert len(source.alarms(Where(["CWC04009"], at(2020, 6, 1), at(2020, 7, 1)))) == 30
    assert sum(each.count for each in source.count_alarms(Where(["CWC04006"]))) == 352
    assert sum(each.count for each in source.count_alarms(Where(code="RUL0018"))) == 617
    assert Equipment("CWC04006", "Chiller 6", listed=False) in source.equipment()
