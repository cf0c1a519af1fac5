"""Reads the declarations of the public headers, with their comments."""
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cffi

COMMENT = re.compile(r"// ?(.*)")
ABOVE = r"((?:^//.*\n)*)"


@dataclass
class Variable:
    """A field, a parameter or an enumerator. The type is spelt as "const lr_node *"."""
    name: str
    type: str
    is_array: bool = False
    comment: str = ""


@dataclass
class Declaration:
    """A struct, an enumeration, a function or a function type. Only the last two have a result."""
    name: str
    parts: list[Variable]
    comment: str = ""
    result: str = ""


def words_of(text: str) -> str:
    return " ".join(COMMENT.findall(text))


def read_variables(text: str, comment: str = "") -> list[Variable]:
    """From such as "lr_image *color, *depth" or "float size[2]"."""
    base, names = re.findall(r"^((?:const )?\w+)(.*)", " ".join(text.split()))[0]
    found = re.findall(r"((?:\*(?:const )?)*)(\w+)(\[\w+)?", names)
    return [Variable(name, f"{base} {stars}".strip(), bool(bracket), comment) for stars, name, bracket in found]


def read_fields(body: str) -> list[Variable]:
    found = re.findall(r"((?:\s*//.*\n)*)([^;/]+);(.*\n?)", body)
    return [field for above, text, beside in found for field in read_variables(text, words_of(above + beside))]


def read_enumerators(enum: str, body: str) -> list[Variable]:
    return [Variable(name, enum, comment=words_of(line)) for line in body.splitlines()
            for name in re.findall(r"(?:^|[{,]) *(LR_\w+)", COMMENT.sub("", line))]


def read_function(result: str, name: str, parameters: str, comment: str) -> Declaration:
    parts = [part for text in parameters.split(",") for part in read_variables(text)]
    return Declaration(name, parts, comment, " ".join(result.split()))


def included_text(header: Path, seen: set[Path]) -> str:
    if header in seen:
        return ""
    seen.add(header)
    return re.sub(r'#include "(.*)"', lambda line: included_text(header.with_name(line[1]), seen), header.read_text())


class Headers:
    """All that one header declares or includes."""

    def __init__(self, header: Path) -> None:
        text = re.sub(r"^#.*", "", included_text(header, {header.with_name("type_checks.h")}), flags=re.M)
        text = re.sub(r"\((lr_\w+)\)\(", r" \1(", text)  # Brackets keep a macro of the same name from expanding.
        self.ffi: Any = cffi.FFI()
        self.ffi.cdef(text.replace("LR_API ", ""))

        self.enums = {
            name: Declaration(name, read_enumerators(name, body), words_of(above))
            for above, name, body in re.findall(ABOVE + r"^typedef enum (\w+) ((?s:.*?))\} \2;", text, re.M)}
        self.structs = {
            name: Declaration(name, read_fields(body), words_of(above))
            for above, name, body in re.findall(ABOVE + r"^typedef struct (\w+) \{\n((?s:.*?))^\}", text, re.M)}
        self.callbacks = {
            name: read_function(result, name, parameters, "")
            for result, name, parameters in re.findall(r"^typedef ([^(;{]*)\(\*(\w+)\)\(([^)]*)\);", text, re.M)}

        # A comment speaks for all the functions down to the next empty line.
        self.functions = {
            name: read_function(result, name, parameters, words_of(paragraph)) for paragraph in text.split("\n\n")
            for result, name, parameters in re.findall(r"^LR_API ([^(]*?)(\w+)\(([^)]*)\);", paragraph, re.M)}

    def value_of(self, enumerator: Variable) -> int:
        return self.ffi.typeof(enumerator.type).relements[enumerator.name]
