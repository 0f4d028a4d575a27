"""A timer that stands still while its process is paused."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable

TICK_SECONDS = 0.25


class PausingTimer:
    """Calls `action` in a thread after `seconds`, unless it is cancelled first. It starts at once.

    It counts ticks and reads no clock, so a pause of any length, such as Ctrl-Z or a laptop's
    sleep, costs at most one tick. It has a thread of its own, and not the watchdog's `Ticker`,
    because its action may wait for seconds.
    """

    def __init__(self, seconds: float, action: Callable[[], None]) -> None:
        self.expired = False
        self._seconds = seconds
        self._seconds_left = seconds
        self._lock = threading.Lock()
        self._cancelled = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(action,), daemon=True)
        self._thread.start()

    def hold(self) -> None:
        """Stand still until `restart`. If it has expired already, wait for its action to end."""
        with self._lock:
            self._seconds_left = math.inf

    def restart(self) -> None:
        """Allow the whole time again. That is far quicker than to start another timer."""
        with self._lock:
            self._seconds_left = self._seconds

    def cancel(self) -> None:
        """Stop the timer. If it has expired already, wait for its action to end."""
        self._cancelled.set()
        self._thread.join()

    def _run(self, action: Callable[[], None]) -> None:
        while not self._cancelled.wait(TICK_SECONDS):
            with self._lock:
                self._seconds_left -= TICK_SECONDS
                if self._seconds_left <= 0:
                    self.expired = True
                    action()
                    return
