"""The C library, and the one context in which the package makes everything."""
import os
import threading
from pathlib import Path
from typing import Any

from . import _declarations

ffi: Any = _declarations.ffi
lib: Any = ffi.dlopen(str(Path(__file__).with_name("liblarch.so")))

_context: Any = None
_lock = threading.RLock()
_calls: set[int] = set()  # Those that are under way, on any thread.


def _forget_other_threads() -> None:
    global _lock
    _lock = threading.RLock()
    _calls.clear()


os.register_at_fork(after_in_child=_forget_other_threads)


def context() -> Any:
    """Made when it is first needed. It is never destroyed, since objects may outlive this module."""
    global _context
    if not _context:
        with _lock:
            _context = _context or lib.lr_context_create(ffi.NULL)
    if not _context:
        raise MemoryError
    return _context


def run(function: Any, values: list[Any]) -> Any:
    """Calls the library, in a way that `set_threads` knows of."""
    with _lock:
        _calls.add(id(values))
    try:
        return function(*values)
    finally:
        _calls.discard(id(values))


def set_threads(count: int) -> None:
    """Sets how many threads share larch's work in this process. 0, the default, gives one for each processor."""
    with _lock:
        if _calls or not lib.lr_context_set_threads(context(), count):
            raise RuntimeError("set_threads must not be called from a callback, or while another thread uses larch")
