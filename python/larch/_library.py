"""The C library, and the one context in which the package makes everything."""
import threading
from pathlib import Path
from typing import Any

from . import _declarations

ffi: Any = _declarations.ffi
lib: Any = ffi.dlopen(str(Path(__file__).with_name("liblarch.so")))

_desc = ffi.new("lr_context_desc *", lib.lr_default_context_desc())
_context: Any = None
_lock = threading.Lock()


def context() -> Any:
    """Made when it is first needed. It is never destroyed, since objects may outlive this module."""
    global _context
    if not _context:
        with _lock:
            _context = _context or lib.lr_context_create(_desc)
    if not _context:
        raise MemoryError
    return _context


def set_threads(count: int) -> None:
    """Sets how many threads share larch's work. Call it first. 0, the default, gives one for each processor."""
    with _lock:
        if _context:
            raise RuntimeError("set_threads must come before any other use of larch")
        _desc.threads = count
