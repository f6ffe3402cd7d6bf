"""Writes the fixture of today's store format. An existing one is never written again.

PYTHONPATH=tests python tests/store/formats/make.py
"""

import asyncio
import os
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from seolbi.app.answerer import Answerer
from seolbi.app.team.desk import Desk
from seolbi.plant.orders import Work
from seolbi.plant.people import Person
from seolbi.plant.records import Alarm
from seolbi.store.appending import FILE_NAME, REVISION
from seolbi.store.collected import Collected, Gap
from seolbi.store.outbox import Notice, Outbox

from plants import write_plant


async def use(desk):
    who = Person("반장", "approver")
    desk.office.accounts.add(who.name, who.role, "fixture password")
    for asking in (desk.stream("MX-02 점검"), desk.converse(who, "MX-02 점검", "talk", "ko")):
        async for _ in asking:
            pass
    desk.flag(who, 2, "틀림", [])
    for machine, note in (("MX-02", ""), ("MX-03", "급유")):
        order, _ = await desk.draft(who, machine, None, note, None, "ko")
        await desk.approve(who, order.id)
    await desk.finish(who, order.id, Work("급유", 1, 10_000))


if __name__ == "__main__":
    os.environ.pop("SEOLBI_DATA_DIR", None)
    with tempfile.TemporaryDirectory() as temporary, closing(Desk(Answerer(write_plant(Path(temporary))))) as desk:
        asyncio.run(use(desk))
        path, moment = desk.site.data / FILE_NAME, datetime(2026, 3, 18, tzinfo=UTC)
        Collected(path, ".").add(
            "agent", [Alarm("MX-02", "F12", "과부하", "fault", moment)], {}, Gap(None, moment, "before")
        )
        Outbox(path, ".").post([Notice("failure", "긴급", "MX-02")], ["target"], {})
        sqlite3.connect(path).execute("VACUUM INTO ?", [str(Path(__file__).with_name(f"{REVISION}.sqlite"))])
