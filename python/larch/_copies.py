"""Copies of an object's data, which refuse an edit that nothing could ever see.

In `node.pose.position = p`, only the statement itself holds the copy of the pose. Its count of references tells that
from `pose.position = p`, after which the program can still use the copy.
"""
from __future__ import annotations

import sys
from typing import Any, TypeVar

import numpy

Item = TypeVar("Item")


def _references(copy: object) -> int:
    return sys.getrefcount(copy)


class _Probe:
    """Measures the count of an unheld object, which differs between versions of Python."""
    count = 0

    def __setitem__(self, key: object, value: object) -> None:
        _Probe.count = _references(self)

    def method(self) -> int:
        return _references(self)


_Probe()[0] = None
_UNHELD_IN_ASSIGNMENT, _UNHELD_IN_CALL = _Probe.count, _Probe().method()


def refuse_lost_edit(copy: object, advice: str, unheld: int = _UNHELD_IN_ASSIGNMENT) -> None:
    """For the method that edits `copy` to call directly."""
    # Since Python 3.14, the caller may borrow a local variable's reference.
    if sys.getrefcount(copy) <= unheld and not any(each is copy for each in sys._getframe(2).f_locals.values()):
        raise TypeError(f"this edits a copy that is then thrown away: {advice}")


def _guarded(method: Any, advice: str) -> Any:
    unheld = _UNHELD_IN_ASSIGNMENT if method.__name__.startswith("__") else _UNHELD_IN_CALL

    def edit(self: object, /, *arguments: Any, **keywords: Any) -> Any:
        refuse_lost_edit(self, advice, unheld)
        return method(self, *arguments, **keywords)
    return edit


class CopiedProperties(dict[str, str]):
    __setitem__, __delitem__, update, clear, pop, popitem, setdefault = (
        _guarded(method, "call set_property()")
        for method in (dict.__setitem__, dict.__delitem__, dict.update, dict.clear, dict.pop, dict.popitem,
                       dict.setdefault))


class CopiedList(list[Item]):
    __setitem__, __delitem__, append, extend, insert, remove, clear, pop, sort, reverse = (
        _guarded(method, "call a method of the object that gave the list")
        for method in (list.__setitem__, list.__delitem__, list.append, list.extend, list.insert, list.remove,
                       list.clear, list.pop, list.sort, list.reverse))


class PlainLookingArray(numpy.ndarray[Any, Any]):
    """What is computed from it, printed or pickled is a plain array or number."""

    def __array_wrap__(self, array: Any, *context: Any) -> Any:
        return array if array is self else numpy.asarray(array)[()]

    def __repr__(self) -> str:
        return repr(numpy.asarray(self))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return numpy.asarray(self).__reduce_ex__(protocol)


class CopiedArray(PlainLookingArray):
    _is_first = False  # NumPy gives this class to views and work arrays too, whose edits may well be seen.

    @staticmethod
    def of(array: Any) -> CopiedArray:
        copy = array.view(CopiedArray).copy()
        copy._is_first = True
        return copy

    def __setitem__(self, key: Any, value: Any) -> None:
        advice = "keep the array in a variable, edit that, and set it again"
        if self._is_first:
            own_views = getattr(value, "base", None) is self  # As in `array[:, 2] += 1`.
            refuse_lost_edit(self, advice, _UNHELD_IN_ASSIGNMENT + own_views)
        elif getattr(self.base, "_is_first", False):
            own_views = getattr(value, "base", None) is self.base
            if sys.getrefcount(self.base) == 2 + own_views:  # The two are this view and this call.
                refuse_lost_edit(self, advice)
        numpy.asarray(self)[key] = value
