import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from seolbi import Plant, SeolbiError
from seolbi.app.answerer import Answerer
from seolbi.app.background import wait_for
from seolbi.app.team.desk import Desk
from seolbi.plant.orders import Hold, Work, stock_for
from seolbi.plant.people import LOCAL, Person
from seolbi.plant.records import Part
from seolbi.report.orders import OrderWriter
from seolbi.report.orders_workbook import orders_workbook
from seolbi.report.wording import Wording

from commands import seolbi
from plants import SMALL

TWO_FAULTS = {"alarms.csv": SMALL["alarms.csv"] + "MX-01,F12,교반축 과부하,fault,2026-03-18 09:00,\n"}


@pytest.fixture
def desk(folder):
    with closing(Desk(Answerer(folder(TWO_FAULTS)))) as desk:
        yield desk


def draft(desk, machine, alarm=None, note="", who=LOCAL):
    return wait_for(desk.draft(who, machine, alarm, note, None, "ko"))[0]


def approve(desk, order, who=LOCAL):
    return wait_for(desk.approve(who, order.id))


def gears(plant, question):
    return next((p.stock, p.reserved, p.needed, p.short) for p in plant.ask(question).parts if p.code == "GR-10")


def test_a_draft_holds_what_the_report_found_and_reserves_nothing(desk):
    order = draft(desk, "mx02")
    assert (order.equipment, order.alarm_code, order.cost, order.hours) == ("MX-02", "F12", 275_000, 1.5)
    assert (order.cause, order.steps) == ("감속 기어 마모.", "감속 기어를 교체한다.")
    assert [(p.code, p.quantity) for p in order.parts] == [("GR-10", 2)] and order.purchases == ()
    assert order.source.file == "manuals/M100/alarms.md"
    assert draft(desk, "MX-02", "f12") == order
    assert gears(desk.answerer, "MX-01 점검") == (3, 0, 2, 0)


def test_the_first_approved_gets_the_parts_and_the_second_a_purchase_request(desk):
    first, second = draft(desk, "MX-02"), draft(desk, "MX-01")
    with Plant(desk.site.folder) as other:
        assert gears(other, "MX-01 점검") == (3, 0, 2, 0)
        approve(desk, first)
        assert gears(other, "MX-01 점검") == (3, 2, 2, 1)
        assert gears(other, "MX-02 점검") == (3, 2, 2, 0)
        assert "예약 2: SB-" in other.ask("GR-10 재고").text
        assert [(p.code, p.quantity, p.lead_days) for p in approve(desk, second).purchases] == [("GR-10", 1, 7)]
        assert [gears(other, f"{each} 점검")[3] for each in ("MX-02", "MX-01", "1라인")] == [0, 1, 1]
        desk.office.orders.cancel(LOCAL, first.id)
        assert gears(other, "MX-01 점검") == (3, 2, 2, 0)


@given(st.integers(-2, 9), st.lists(st.integers(1, 5), max_size=5))
def test_no_part_is_promised_twice(stock, quantities):
    part, holds = Part("P", stock=stock), [Hold("", str(n), "A", "P", each) for n, each in enumerate(quantities)]
    free = stock_for(part, holds)
    shares = [stock_for(part, holds, [(hold.equipment, "A")]) - free for hold in holds]
    assert free + sum(shares) == max(stock, 0) and all(0 <= a <= b for a, b in zip(shares, quantities, strict=True))


def test_a_closed_order_joins_the_history_once(desk, folder):
    order = approve(desk, draft(desk, "MX-02"))
    work = Work("기어 교체", 2, 310_000)
    closed = wait_for(desk.finish(LOCAL, order.id, work))
    assert wait_for(desk.finish(LOCAL, order.id, work)) == closed == approve(desk, order)
    with pytest.raises(SeolbiError, match="Closed"):
        wait_for(desk.finish(LOCAL, order.id, Work("something else")))
    report = desk.answerer.ask("MX-02 점검")
    assert f"{order.number} MX-02 기어 교체 (310,000원)" in report.text and report.parts[0].reserved == 0
    copied = SMALL["work_orders.csv"] + f"{order.number},MX-02,2026-03-18,corrective,기어 교체,F12,2,310000\n"
    for table, total in ((SMALL["work_orders.csv"], 2), (copied, 2), (None, 1)):
        (desk.site.folder / "work_orders.csv").unlink()
        folder(TWO_FAULTS | {"work_orders.csv": table})
        [tally] = desk.answerer.ask("이번 달 작업 이력").tallies
        assert (tally.total, tally.by_equipment["MX-02"]) == (total, 1)


def test_people_who_act_at_once_have_one_effect(desk):
    def both_steps(number):
        with closing(Desk(Answerer(desk.site.folder))) as own:
            return approve(own, draft(own, "MX-02"), Person(f"lead{number}", "approver"))

    with ThreadPoolExecutor(6) as pool:
        [order] = set(pool.map(both_steps, range(6)))
    assert [(d.who, d.action) for d in desk.office.audit(9)] == [(order.approved.by, "approve"), ("local", "draft")]


def test_each_step_takes_its_role_and_its_turn(desk):
    viewer, author, other = Person("v", "viewer"), Person("a", "technician"), Person("b", "technician")
    order, orders = draft(desk, "MX-02", who=author), desk.office.orders
    refused = {
        "role of technician": lambda: draft(desk, "MX-01", who=viewer),
        "role of approver": lambda: approve(desk, order, author),
        "takes the role of approver": lambda: orders.cancel(other, order.id),
        "state is: Draft": lambda: wait_for(desk.finish(author, order.id, Work("done"))),
        "numbers from 0": lambda: wait_for(desk.finish(author, order.id, Work("done", float("nan")))),
        "Near it: MX-0": lambda: draft(desk, "MX-04"),
        "does not cover MX-02 F13": lambda: draft(desk, "MX-02", "F13"),
        "Say in the note": lambda: draft(desk, "MX-03"),
    }
    for cause, step in refused.items():
        with pytest.raises(SeolbiError, match=cause):
            step()
    assert orders.latest() == [order] and orders.cancel(author, order.id).state == "cancelled"
    with pytest.raises(SeolbiError, match="Cancelled"):
        approve(desk, order)


def test_stock_that_is_not_known_is_not_taken_for_enough(folder):
    with closing(Desk(Answerer(folder({"parts.csv": "code,name,stock\nGR-10,기어,\n"})))) as desk:
        assert [(p.code, p.quantity) for p in draft(desk, "MX-02").purchases] == [("GR-10", None)]


def test_a_note_stays_text_in_the_workbook(desk):
    order = approve(desk, draft(desk, "MX-03", note="=1+1|<b>\x1b[2J"))
    wait_for(desk.finish(LOCAL, order.id, Work("@SUM(A1)", cost=5)))
    data = orders_workbook(desk.office.orders.latest(), OrderWriter(Wording("en", "KRW"), desk.site.config.timezone))
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    assert book.get_sheet_by_name("Orders").to_python()[1][5] == "=1+1|<b>[2J"
    assert book.get_sheet_by_name("Work done").to_python()[1][4:] == ["@SUM(A1)", "", "", 5]


def test_the_terminal_does_the_same_and_asks_who_once_there_are_users(folder, tmp_path):
    def run(*arguments, **more):
        return seolbi(*arguments, "--plant", plant, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0", **more)

    plant = folder()
    number = json.loads(run("orders", "draft", "MX-02", "--format", "json").stdout)["number"]
    assert run("users", "add", "반장", "--role", "approver", input="long enough\n").returncode == 0
    assert "--user" in run("orders", "approve", number).stderr
    assert "반장" in run("orders", "approve", number.lower(), "--user", "반장", input="long enough\n").stdout
    token = run("users", "token", "반장").stdout.strip()
    assert "기어 교체" in run("orders", "close", number, "--done", "기어 교체", SEOLBI_TOKEN=token).stdout
    assert "완료" in run("orders").stdout and "approve" in run("users", "audit").stdout
    run("orders", "export", tmp_path / "orders.xlsx")
    assert (
        CalamineWorkbook.from_path(tmp_path / "orders.xlsx").get_sheet_by_name("작업이력").to_python()[1][0] == number
    )


def test_a_finished_repair_is_not_drafted_again_from_its_report(desk):
    desk.answerer.ask("MX-02 점검")
    [run] = desk.office.conversations.latest(1)
    order, _ = wait_for(desk.draft(LOCAL, "MX-02", None, "", run.id, "ko"))
    closed = wait_for(desk.finish(LOCAL, approve(desk, order).id, Work("교체")))
    assert wait_for(desk.draft(LOCAL, "MX-02", None, "", run.id, "ko")) == (closed, False)
    assert draft(desk, "MX-02").state == "draft"


@pytest.mark.parametrize("changes", [{}, {"work_orders.csv": None}], ids=["with a work table", "without"])
def test_a_question_finds_the_open_orders(folder, changes):
    with closing(Desk(Answerer(folder(TWO_FAULTS | changes)))) as desk:
        first, second = draft(desk, "MX-01"), approve(desk, draft(desk, "MX-02"))
        for question in ("열려 있는 작업지시 보여줘", "Which work orders are awaiting approval?", "이번 달 작업 이력"):
            answer = desk.answerer.ask(question)
            assert answer.outcome == "answered" and first.number in answer.text and second.number in answer.text
        assert first.number not in (text := desk.answerer.ask("MX-02 진행 중인 작업").text) and second.number in text
        desk.office.orders.cancel(LOCAL, second.id)
        assert "열려 있는 작업지시가 없습니다" in desk.answerer.ask("MX-02 진행 중인 작업").text


@pytest.mark.parametrize(
    "question", ["MX-02 작업지시 승인해줘", "MX-02 작업지시 만들어줘", "Cancel the work order for MX-02"]
)
def test_a_question_takes_no_step_of_an_order_and_says_where_to(desk, question):
    order = draft(desk, "MX-02")
    answer = desk.answerer.ask(question)
    assert answer.outcome == "declined" and "seolbi orders" in answer.text
    assert desk.office.orders.latest() == [order]


def test_other_work_is_not_the_order_for_an_alarm_without_a_code(folder):
    alarms = {"alarms.csv": SMALL["alarms.csv"] + "MX-01,,소음,fault,2026-03-18 09:00,\n"}
    with closing(Desk(Answerer(folder(alarms)))) as desk:
        assert [draft(desk, "MX-01", "", note).problem for note in ("커버 도색", "")] == ["", "소음"]


def test_figures_are_typed_as_in_the_tables(desk):
    close = ("orders", "close", approve(desk, draft(desk, "MX-02")).number, "--done", "교체", "--format", "json")
    assert seolbi(*close, "--cost", "많이", cwd=desk.site.folder).returncode == 2
    done = seolbi(*close, "--cost", "520,000원", "--hours", "1:30", cwd=desk.site.folder)
    assert json.loads(done.stdout)["work"] == {
        "description": "교체",
        "hours": 1.5,
        "cost": 520_000,
        "type": "corrective",
    }
