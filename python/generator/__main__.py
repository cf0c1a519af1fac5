"""Usage: python3 -m generator HEADER FOLDER

Writes the parts of the package that follow from the public headers: cffi's declarations, and the typed classes and
functions over them.
"""
import sys
from pathlib import Path

from . import classes, functions, rules
from .headers import Headers
from .naming import Types, class_name

PREAMBLE = f'''"""Generated from larch's public headers."""
from __future__ import annotations

import enum
from collections import abc
from typing import TYPE_CHECKING, Any, Callable, Literal, NamedTuple, TypeVar, Union, cast

from ._calls import OUTPUT, create, or_null, perform, query
from ._library import ffi, lib
from ._objects import Object
from ._values import Choice, Desc, FilePath, Matrix, Numbers, Struct, from_c, stands_for

if TYPE_CHECKING:
    from . import {", ".join(rules.OBJECTS.values())}

Child = TypeVar("Child", bound="Node")'''


def module_text(types: Types) -> str:
    headers = types.headers
    wrappers = functions.wrap_all(types)
    descs = {name: f"lr_{word}_desc" for word, name in rules.NODES.items()} | rules.CONFIGURED
    wrappers += [functions.configuring(name, desc, types) for name, desc in descs.items() if desc in headers.structs]

    def methods(owner: str) -> list[functions.Wrapper]:
        return [wrapper for wrapper in wrappers if wrapper.owner == owner]

    public: dict[str, list[str]] = {}
    for enum in headers.enums.values():
        public |= classes.enum_classes(enum, types)
    for name, struct in headers.structs.items():
        if name not in rules.PRIVATE_STRUCTS:
            public[class_name(name)] = classes.struct_class(struct, types, methods(class_name(name)))
    public |= {wrapper.name: wrapper.lines for wrapper in methods("")}
    bases = [classes.object_base(name, methods(name)) for name in (rules.OBJECTS | rules.NODES).values()]
    parts = [[PREAMBLE], *public.values(), *bases, classes.setting_types(types), [f"__all__ = {sorted(public)}"]]
    return "\n\n\n".join("\n".join(part) for part in parts) + "\n"


def main(header: Path, folder: Path) -> None:
    headers = Headers(header)
    headers.ffi.set_source("larch._declarations", None)
    headers.ffi.emit_python_code(str(folder / "_declarations.py"))
    (folder / "_generated.py").write_text(module_text(Types(headers)))


main(*map(Path, sys.argv[1:]))
