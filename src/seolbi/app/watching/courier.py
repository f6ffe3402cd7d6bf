"""Delivers one target's messages through Apprise, in order, and keeps trying."""

import hashlib
import logging
import threading
from collections.abc import Callable

from apprise import Apprise

from seolbi.messages import Message, SeolbiError
from seolbi.sources.live.settings import address
from seolbi.store.outbox import Outbox

logging.getLogger("apprise").addHandler(logging.NullHandler())  # its warnings may quote a URL, token and all

_FIRST_PAUSE, _LONGEST_PAUSE = 1, 30
_MOST_PASSED_OVER = 5


class Courier:
    def __init__(self, url: str, outbox: Outbox, may_send: Callable[[], bool], warn: Callable[[Message], None]) -> None:
        # By the URL as it is written, so that a renewed secret still gets what was waiting.
        self.target = hashlib.sha256(url.encode()).hexdigest()[:16]
        self._outbox, self._may_send, self._warn = outbox, may_send, warn
        self._apprise, whole = Apprise(), address(url)
        self._scheme = whole.partition("://")[0][:20] if "://" in whole else "?"
        # Left to itself, Apprise sends a long report whole, and a chat service refuses it.
        splitting = "" if "overflow=" in whole else f"{'&' if '?' in whole else '?'}overflow=split"
        if not self._apprise.add(whole + splitting):
            raise SeolbiError("watch.bad_target", scheme=self._scheme)
        self._has_mail, self._is_closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, name="seolbi-courier", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._has_mail.set()

    def close(self, seconds: float) -> None:
        """After one more try. What is left waits in the outbox for the next start."""
        self._is_closing.set()
        self.wake()
        self._thread.join(seconds)

    def _work(self) -> None:
        pause = _FIRST_PAUSE
        while True:
            self._has_mail.clear()
            is_last = self._is_closing.is_set()
            is_done = self._deliver_all(pause)
            if is_last:
                return
            if is_done:
                pause = _FIRST_PAUSE
                self._has_mail.wait()
            else:
                self._is_closing.wait(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)

    def _deliver_all(self, pause: float) -> bool:
        """After half a minute of failures it tries the next one too: the target may refuse just this message."""
        refused, in_a_row = 0, 0
        try:
            while self._may_send() and (waiting := self._outbox.next_for(self.target, after=refused)):
                id, notice = waiting
                if self._apprise.notify(notice.body, notice.title, notice.kind, body_format="markdown"):
                    self._outbox.delivered(id)
                    in_a_row = 0
                    continue
                refused, in_a_row = id, in_a_row + 1
                if pause < _LONGEST_PAUSE or in_a_row > _MOST_PASSED_OVER:
                    raise SeolbiError("watch.undelivered", scheme=self._scheme)
        except SeolbiError as error:
            if pause == _FIRST_PAUSE:
                self._warn(error.message)
            return False
        return not refused
