"""Ctrl-C and SIGTERM end a command as an error does: its lock is released, and its summary says so."""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from aspectlex.base.errors import Stopped

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_received: list[int] = []


def _stop(number: int, _: FrameType | None) -> None:
    _received.append(number)
    signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once
    logging.disable()  # Py4J would print a traceback for each call that this breaks
    raise KeyboardInterrupt  # which libraries know not to swallow


def stop_behind(error: BaseException) -> Stopped | None:
    """A signal may reach Java first, or break a call to it, and so arrive as any error."""
    if _received:
        return Stopped(_received[0])
    return Stopped(signal.SIGINT) if isinstance(error, KeyboardInterrupt) else None


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Within it, a signal raises `Stopped`. One that is ignored, as under nohup, stays ignored."""
    is_main = threading.current_thread() is threading.main_thread()
    handled = [number for number in _SIGNALS if is_main and signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, _stop) for number in handled}
    try:
        yield
    except BaseException as error:
        if stopped := stop_behind(error):
            raise stopped from None
        raise
    finally:
        if _received:
            _received.clear()
            logging.disable(logging.NOTSET)
        for number, handler in before.items():
            signal.signal(number, handler)
