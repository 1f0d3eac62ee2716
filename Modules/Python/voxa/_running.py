"""Keeps track of the threads that are inside the extension without the GIL.

A daemon thread must not be there when the interpreter ends: it would compute on freed memory, and abort the
process on its way back. So exit stops such threads first.
"""

import atexit
import os
import threading
import time

_inside: set[int] = set()
_exiting_thread: int | None = None


def check() -> None:
    """Ends a thread, silently, if another one is ending the interpreter."""
    if _exiting_thread not in (None, threading.get_ident()):
        raise SystemExit


class Running:
    """Surrounds each call that releases the GIL."""

    def __enter__(self) -> None:
        self._thread = thread = threading.get_ident()
        self._is_outermost = thread not in _inside
        _inside.add(thread)
        if _exiting_thread is not None and _exiting_thread != thread:
            self.__exit__()
            raise SystemExit

    def __exit__(self, *_: object) -> None:
        if self._is_outermost:
            _inside.discard(self._thread)


@atexit.register
def _stop_other_threads() -> None:
    global _exiting_thread
    _exiting_thread = threading.get_ident()
    while _inside - {_exiting_thread}:
        time.sleep(0.01)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_inside.clear)
