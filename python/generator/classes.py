"""Writes the Python classes for C's enumerations, structs and objects."""
from . import rules
from .functions import Signature, Wrapper
from .headers import Declaration, Variable
from .naming import Types, class_name, docstring, identifier, member_names


def indented(wrappers: list[Wrapper]) -> list[str]:
    return [f"    {line}".rstrip() for wrapper in wrappers for line in ["", *wrapper.lines]]


def enum_class(name: str, enum: Declaration, members: list[Variable], types: Types, alias: str = "") -> list[str]:
    names = member_names(members)
    base = "enum.IntFlag" if enum.comment.startswith("Flags") else "Choice"
    details = [f"{short}: {member.comment}" for short, member in zip(names, members) if member.comment]
    words = ", ".join(f'"{short.lower()}"' for short in names)
    return [f'@stands_for("{enum.name}")', f"class {name}({base}):", *docstring(enum.comment, "    ", details),
            *(f"    {short} = {types.headers.value_of(member)}" for short, member in zip(names, members)),
            "", "", f"{name}Like = Union[{name}, {alias}Literal[{words}]]"]


def enum_classes(enum: Declaration, types: Types) -> dict[str, list[str]]:
    """The modes of a state are an enumeration of their own, since some share their names with settings."""
    name = class_name(enum.name)
    if enum.name != "lr_setting":
        return {name: enum_class(name, enum, enum.parts, types)}
    modes = [member for member in enum.parts if member.name.startswith("LR_MODE_")]
    return {"Mode": enum_class("Mode", enum, modes, types),
            name: enum_class(name, enum, enum.parts[len(modes):], types, "Mode, ")}


def setting_types(types: Types) -> list[str]:
    """The C type of each setting's value, which its comment starts with."""
    words = {member.name: member.comment.split("] ")[-1].split(".")[0].split(",")[0].split(":")[0]
             for member in types.headers.enums["lr_setting"].parts if member.name.startswith("LR_SETTING_")}
    return ["SETTING_TYPES = {", *(f'    lib.{name}: "{word}",' for name, word in words.items()
                                   if word.startswith(("lr_", "bool", "float"))), "}"]


def zero_of(struct: str, field: Variable, has: str, types: Types) -> str | None:
    """What a field that is left out means, as in C's initializers. None where zero is no valid value."""
    if has.startswith("tuple") or has.endswith("None"):
        return "()" if has.startswith("tuple") else "None"
    if field.type in types.headers.enums:
        return f"{has}(0)" if 0 in map(types.headers.value_of, types.headers.enums[field.type].parts) else None
    if field.type in types.headers.structs:
        return f"{has}()" if field.type != "lr_mat4" and types.is_numbers(field.type) else None
    return rules.FIELD_DEFAULTS.get((struct, field.name), "False" if has == "bool" else "0")


def tuple_body(struct: Declaration, types: Types) -> list[str]:
    lines: list[str] = []
    optional = True
    for field, has, _ in reversed(types.fields(struct.name)):
        zero = zero_of(struct.name, field, has, types)
        optional = optional and zero is not None
        lines.insert(0, f"    {identifier(field.name)}: {has}" + f" = {zero}" * optional)
    return lines


def struct_class(struct: Declaration, types: Types, methods: list[Wrapper]) -> list[str]:
    """A struct with a default function takes keywords, and may be changed. Any other is a named tuple."""
    fields = types.fields(struct.name)
    details = [f"{field.name}: {field.comment}" for field, _, _ in fields if field.comment]
    base = "Struct" if types.default_function(struct.name) else "NamedTuple"
    lines = [f'@stands_for("{struct.name}")', f"class {class_name(struct.name)}({base}):",
             *docstring(struct.comment, "    ", details)]
    if base == "NamedTuple":
        return lines + tuple_body(struct, types)
    signature = Signature(types, ["self"])
    body = [f"self._read({signature.add_desc(struct.name)})"]
    start = Wrapper("", "", signature.define("__init__", "None", "What is left out takes larch's default.", body))
    return lines + [f"    {identifier(field.name)}: {has}" for field, has, _ in fields] + indented([start, *methods])


def object_base(name: str, methods: list[Wrapper]) -> list[str]:
    """The package's class of that name derives from this."""
    base = "NodeBase" if name in rules.NODES.values() else "Object"
    return [f"class {name}Base({base}):", *(indented(methods)[1:] or ["    pass"])]
