"""What a team keeps in the store, for callers that have no need of the plant's files."""

from pathlib import Path

from seolbi.app.folders import data_folder, store_of
from seolbi.app.team.orders import Orders
from seolbi.store.accounts import Accounts
from seolbi.store.audit import Deed, latest_deeds
from seolbi.store.conversations import Conversations
from seolbi.store.database import Store


class Office:
    def __init__(self, folder: Path) -> None:
        address, self._plant = store_of(data_folder(folder), folder)
        self._store = Store(address)
        self.accounts = Accounts(self._store, self._plant)
        self.conversations = Conversations(self._store, self._plant)
        self.orders = Orders(self._store, self._plant)

    def audit(self, limit: int, before: int | None = None) -> list[Deed]:
        return latest_deeds(self._store, self._plant, limit, before)

    def close(self) -> None:
        self._store.close()
