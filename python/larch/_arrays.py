"""Shares memory between NumPy and C."""
from typing import Any

import numpy
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._library import ffi


def packed(values: ArrayLike, dtype: DTypeLike, shape: tuple[int, ...], name: str) -> NDArray[Any]:
    """The same memory if it already has that type and no gaps. A side of -1 may have any length."""
    array = numpy.require(values, dtype, ["C", "A"])
    if array.ndim != len(shape) or any(wanted not in (-1, side) for wanted, side in zip(shape, array.shape)):
        raise ValueError(f"{name} must have the shape {str(shape).replace('-1', 'n')}, not {array.shape}")
    return array


def pointer_to(array: NDArray[Any], type: str) -> Any:
    """It keeps the array alive."""
    return ffi.from_buffer(f"{type}[]", array)


class _Lent:
    def __init__(self, owner: object, interface: dict[str, Any]) -> None:
        self.owner = owner
        self.__array_interface__ = interface


def view_of(pointer: Any, dtype: DTypeLike, shape: tuple[int, ...], owner: object, writable: bool = False,
            strides: tuple[int, ...] | None = None) -> NDArray[Any]:
    """An array over C's memory, which keeps `owner` alive."""
    address = int(ffi.cast("uintptr_t", pointer))
    return numpy.asarray(_Lent(owner, {"version": 3, "data": (address, not writable), "shape": shape,
                                       "strides": strides, "typestr": numpy.dtype(dtype).str}))
