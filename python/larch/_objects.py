"""The base of everything that holds a reference to a larch object."""
from __future__ import annotations

import difflib
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from ._library import ffi, lib

if TYPE_CHECKING:
    from ._values import Desc

Self = TypeVar("Self", bound="Object")


def _advice(cls: type, name: str) -> str:
    if hasattr(cls, f"set_{name}"):
        return f": call set_{name}()"
    configure = getattr(cls, "configure", None)
    if configure and name in configure.__kwdefaults__:
        return f": call configure({name}=...)"
    settable = [each for each in dir(cls) if getattr(getattr(cls, each), "fset", None)]
    return "".join(f": did you mean {match!r}?" for match in difflib.get_close_matches(name, settable, 1))


def _check_assignment(cls: type, name: str) -> None:
    """Python would store a misspelt property, or a value over a method, and the scene would stay as it was."""
    member = getattr(cls, name, None)
    if getattr(member, "fset", None) or name in Object.__annotations__:
        return
    is_programs_own = cls.__module__.partition(".")[0] != __package__
    if is_programs_own and not any(name in vars(base) for base in cls.__mro__
                                   if base.__module__.partition(".")[0] == __package__):
        return
    raise AttributeError(f"{cls.__name__} has no attribute {name!r} that can be set{_advice(cls, name)}")


class Object:
    """Holds one reference until it is collected or closed. Two that hold the same object are equal."""
    _pointer: Any = None
    _address: int = 0
    _first_desc: Desc

    def __init__(self) -> None:
        raise TypeError(f"{type(self).__name__} has no constructor of its own")

    if not TYPE_CHECKING:  # A type checker that saw it would allow every attribute.
        def __setattr__(self, name: str, value: object) -> None:
            _check_assignment(type(self), name)
            object.__setattr__(self, name, value)

    def _adopt(self: Self, pointer: Any) -> Self:
        """Takes over a reference."""
        vars(self).update(_pointer=ffi.gc(pointer, lib.lr_release), _address=int(ffi.cast("uintptr_t", pointer)))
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
