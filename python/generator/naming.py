"""The Python names and annotations of C's."""
import keyword
import os
import re
import textwrap

from . import rules
from .headers import Declaration, Headers, Variable

SCALARS = {"void": "None", "bool": "bool", "float": "float", "double": "float", "const char *": "str",
           **dict.fromkeys(["int", "unsigned", "size_t", "uint32_t", "int64_t", "uint64_t"], "int")}


class Unsupported(Exception):
    """A type that says too little to be converted, such as a bare pointer."""


def class_name(name: str) -> str:
    return name.removeprefix("lr_").title().replace("_", "")


def identifier(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def pointee(type: str) -> str:
    """The type that a pointer leads to, or ""."""
    return type.removeprefix("const ").removesuffix("*").strip() if type.endswith("*") else ""


def object_class(type: str) -> str | None:
    return rules.OBJECTS.get(pointee(type).removeprefix("lr_"))


def member_names(members: list[Variable]) -> list[str]:
    """Without the words that they share, unless that would leave a digit first."""
    shared = len(os.path.commonprefix([member.name.split("_")[:-1] for member in members]))
    if any(member.name.split("_")[shared][0].isdigit() for member in members):
        shared -= 1
    return [member.name.split("_", shared)[-1] for member in members]


def docstring(comment: str, indent: str, details: list[str] | None = None) -> list[str]:
    """A header's comment, less what concerns only C."""
    def translate(text: str) -> str:
        text = re.sub(r" ?Lent\b[^.]*\.| ?Release it with lr_release\.|,? and lends it|, lent", "", text)
        return re.sub(r"\bLends\b", "Gives", text).replace("NULL", "None").replace("\\", "\\\\").strip()

    lines = textwrap.wrap(translate(comment), 110)
    if details:
        lines += [""] + [line for text in details for line in
                         textwrap.wrap(translate(text), 110, subsequent_indent="    ")]
    return [indent + line for line in ['"""', *lines, '"""']] if lines else []


class Types:
    """Annotations. What is given may be looser than what is returned: a tuple for a vector, a word for an enum."""

    def __init__(self, headers: Headers) -> None:
        self.headers = headers

    def default_function(self, struct: str) -> Declaration | None:
        return self.headers.functions.get("lr_default_" + struct.removeprefix("lr_"))

    def is_numbers(self, struct: str) -> bool:
        return all(field.type in ("double", "float", "int") for field in self.headers.structs[struct].parts)

    def returned(self, type: str) -> str:
        if type in SCALARS:
            return SCALARS[type]
        if type == "lr_mat4":
            return "Matrix"
        if type in self.headers.enums or type in self.headers.structs and type not in rules.PRIVATE_STRUCTS:
            return class_name(type)
        if type in self.headers.callbacks:
            callback = self.headers.callbacks[type]
            if callback.result.endswith("*"):  # Nothing would keep the result alive.
                raise Unsupported(type)
            parameters = [self.returned(self.pointed(part.type)) for part in callback.parts if part.type != "void *"]
            return f"Callable[[{', '.join(parameters)}], object]"
        if name := object_class(type):
            return name
        raise Unsupported(type)

    def pointed(self, type: str) -> str:
        """A pointer to a constant struct counts as the struct."""
        return pointee(type) if type.startswith("const ") and pointee(type) in self.headers.structs else type

    def given(self, variable: Variable) -> str:
        type = self.pointed(variable.type)
        if type == "const char *" and variable.name in rules.PATH_NAMES:
            return "FilePath"
        if type == "lr_mat4" or type in self.headers.structs and self.is_numbers(type):
            return "Numbers"
        if type in self.headers.enums:
            return f"{class_name(type)}Like"
        return self.returned(type)

    def fields(self, struct: str) -> list[tuple[Variable, str, str]]:
        """Each field that Python sees, with the type that it has and the type that it takes."""
        parts = self.headers.structs[struct].parts
        lists = {field.name.removesuffix("_count") + "s": field.name for field in parts if field.type == "size_t"}
        lists = {field.name: lists[field.name] for field in parts if field.name in lists}
        fields = []
        for field in parts:
            if field.name in lists.values():
                continue
            element = field
            if field.name in lists:
                element = Variable(field.name, re.sub(r"^const (\w+) \*$|const \*$", r"\1", field.type))
            try:
                has, takes = self.returned(self.pointed(element.type)), self.given(element)
            except Unsupported:
                continue
            if element.type.endswith("*") or element.type in self.headers.callbacks:
                has += " | None"
            if field.is_array or field.name in lists:
                has, takes = f"tuple[{has}, ...]", f"abc.Sequence[{takes}]"
            fields.append((field, has, takes))
        return fields

    def keywords(self, struct: str, taken: set[str]) -> list[tuple[str, Variable, str]]:
        """The options of a desc, with each one's dotted path, less the names that are taken. Adds to those."""
        fields = self.fields(struct)
        found = [(field.name, field, takes) for field, _, takes in fields if field.name not in taken]
        taken |= {field.name for field, _, _ in fields}
        for outer, _, _ in fields:
            if outer.type in rules.FLATTENED:
                found += [(f"{outer.name}.{path}", field, takes)
                          for path, field, takes in self.keywords(outer.type, taken)]
        return found
