"""Programs written against a release keep working, and what it stored keeps opening."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from seolbi.app.answerer import Answerer
from seolbi.app.background import wait_for
from seolbi.app.team.desk import Desk
from seolbi.store.appending import FILE_NAME, REVISION
from seolbi.store.collected import Among, Collected
from seolbi.store.outbox import Outbox

from surface import PINNED, surface

STORES = sorted(Path(__file__).parent.glob("store/formats/*.sqlite"))


def test_the_surface_only_grows():
    pinned, current = set(PINNED.read_text(encoding="utf-8").splitlines()), surface()
    assert sorted(pinned - current) == [], "these were promised"
    assert sorted(current - pinned) == [], "to promise these for good, run tests/surface.py"


def test_todays_format_has_its_fixture():
    assert STORES[-1].stem == REVISION, "run tests/store/formats/make.py"


@pytest.mark.parametrize("stored", STORES, ids=lambda path: path.stem)
def test_a_stored_database_opens_whole(stored, folder, monkeypatch):
    monkeypatch.delenv("SEOLBI_DATA_DIR")
    (data := folder() / ".seolbi").mkdir()
    path = shutil.copyfile(stored, data / FILE_NAME)
    with closing(Desk(Answerer(data.parent))) as desk:
        office = desk.office
        who = office.accounts.with_password("반장", "fixture password")
        assert [(run.id, run.asker) for run in office.conversations.latest(9)] == [(2, "반장"), (1, None)]
        assert [desk.reopen(id)[1].total_cost for id in (1, 2)] == [275_000] * 2
        assert [(flag.run_id, flag.note) for flag in office.conversations.flagged()] == [(2, "틀림")]
        assert [(order.state, order.equipment) for order in office.orders.latest()] == [
            ("closed", "MX-03"),
            ("approved", "MX-02"),
        ]
        assert [deed.action for deed in office.audit(3)] == ["close", "approve", "draft"]

        async def go_on():
            return [item async for item in desk.converse(who, "그거 얼마야?", "talk", "ko")][-1].answer

        answer = wait_for(go_on())
        assert (answer.total_cost, answer.parts[0].reserved) == (275_000, 2)
        assert "급유" in desk.answerer.ask("MX-03 작업 이력").text
    [alarm] = Collected(path, ".").alarms(["agent"], Among(*[None] * 6), None)
    assert (alarm.code, alarm.raised_at.isoformat()) == ("F12", "2026-03-18T00:00:00+00:00")
    assert Outbox(path, ".").next_for("target", after=0)[1].title == "긴급"
