"""The base of everything that holds a reference to a larch object."""
from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from ._library import ffi, lib

if TYPE_CHECKING:
    from ._values import Desc

Self = TypeVar("Self", bound="Object")


class Object:
    """Holds one reference until it is collected or closed. Two that hold the same object are equal."""
    _pointer: Any = None
    _address = 0
    _first_desc: Desc

    def __init__(self) -> None:
        raise TypeError(f"{type(self).__name__} has no constructor of its own")

    def _adopt(self: Self, pointer: Any) -> Self:
        """Takes over a reference."""
        self._pointer = ffi.gc(pointer, lib.lr_release)
        self._address = int(ffi.cast("uintptr_t", pointer))
        return self

    def _become(self, other: Object) -> None:
        self._pointer, self._address = other._pointer, other._address

    @classmethod
    def _class_for(cls, pointer: Any) -> type[Object]:
        return cls

    def _desc(self) -> Any:
        """For a class with `configure`: lends its desc."""
        raise NotImplementedError

    def _set_desc(self, desc: Desc) -> None:
        raise NotImplementedError

    @property
    def pointer(self) -> Any:
        """The C pointer, for calls through `larch.lib`. It is valid for as long as it is held."""
        if self._pointer is None:
            raise ValueError(f"this {type(self).__name__} is closed")
        return self._pointer

    def close(self) -> None:
        """Gives up the reference now. Whatever else holds the object, such as a parent, keeps it."""
        self._pointer = None

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and self._address == other._address

    def __hash__(self) -> int:
        return hash(self._address)

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{type(self).__name__} cannot be pickled or copied: pass the name of its file")

    def _summary(self) -> str:
        return ""

    def __repr__(self) -> str:
        return f"<larch.{type(self).__name__} {self._summary() if self._pointer else 'closed'}".rstrip() + ">"
