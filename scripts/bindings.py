#!/usr/bin/env python3
"""A build step: writes the JavaScript that reads the client core's structs, or their types, from the C headers.

Clang parses the headers. `Api` is what they declare, in no language's terms, and `javascript` is one use of it.
Usage: scripts/bindings.py javascript|typescript CLANG HEADER...
"""
import json
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator

PREFIX = "orrc_"
POINTER_SIZE = 4  # In WebAssembly, like size_t.
# Each scalar's size, and the word that a DataView has for it.
SCALARS = {
    "bool": (1, "Uint8"), "uint8_t": (1, "Uint8"), "uint16_t": (2, "Uint16"), "int": (4, "Int32"),
    "int32_t": (4, "Int32"), "uint32_t": (4, "Uint32"), "size_t": (4, "Uint32"), "float": (4, "Float32"),
    "int64_t": (8, "BigInt64"), "uint64_t": (8, "BigUint64"), "double": (8, "Float64"),
}
TEXT = "char*"
# Arrays whose count is of pairs.
PAIRS = {"corners"}


@dataclass
class Member:
    name: str
    type: str  # Without const or spaces: "double", "char*", "orrc_entity*".
    offset: int
    count: "Member | None" = None  # Of an array: the size_t that follows it.


@dataclass
class Struct:
    members: list[Member] = field(default_factory=list)
    size: int = 0
    alignment: int = 1


@dataclass
class Api:
    constants: dict[str, int] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    functions: dict[str, tuple[str, dict[str, str]]] = field(default_factory=dict)  # Its result, and its parameters.

    def measure(self, type_: str) -> tuple[int, int]:
        """A type's size and alignment."""
        if type_ in self.structs:
            return self.structs[type_].size, self.structs[type_].alignment
        if not type_.endswith("*") and type_ not in SCALARS:
            sys.exit(f"bindings: a struct may not hold the type {type_}")
        size = POINTER_SIZE if type_.endswith("*") else SCALARS[type_][0]
        return size, size


def plain(spelling: str) -> str:
    return re.sub(r"\b(const|struct)\b|\s", "", spelling).replace("_Bool", "bool")


def lay_out(api: Api, fields: list[dict[str, Any]]) -> Struct:
    struct = Struct()
    for node in fields:
        type_ = plain(node["type"]["qualType"])
        size, alignment = api.measure(type_)
        member = Member(node["name"], type_, struct.size + -struct.size % alignment)
        last = struct.members[-1] if struct.members else None
        if type_ == "size_t" and last and last.type.endswith("*") and last.type != TEXT and not last.count:
            last.count = member
        else:
            struct.members.append(member)
        struct.size, struct.alignment = member.offset + size, max(struct.alignment, alignment)
    struct.size += -struct.size % struct.alignment
    return struct


def read_api(clang: str, headers: list[str]) -> Api:
    folders = [f"-I{folder}" for folder in (Path(__file__).parent.parent, *(Path(path).parent for path in headers))]
    command = [clang, "--target=wasm32", "-ffreestanding", "-fsyntax-only", "-Xclang", "-ast-dump=json", *folders]
    source = "".join(f'#include "{Path(path).resolve()}"\n' for path in headers)
    tree = subprocess.run([*command, "-xc", "-"], input=source, stdout=subprocess.PIPE, text=True, check=True).stdout
    api = Api()
    for path in headers:
        defined = re.findall(r"^#define (ORRC_\w+) (\d+)$", Path(path).read_text(encoding="utf-8"), re.MULTILINE)
        api.constants.update((name, int(value)) for name, value in defined)
    for node in json.loads(tree)["inner"]:
        name, inner = node.get("name", ""), node.get("inner", [])
        if node["kind"] == "EnumDecl":
            value = -1
            for constant in (item for item in inner if item["kind"] == "EnumConstantDecl"):
                given = [item["value"] for item in constant.get("inner", []) if item["kind"] == "ConstantExpr"]
                value = api.constants[constant["name"]] = int(given[0]) if given else value + 1
        elif node["kind"] == "RecordDecl" and name.startswith(PREFIX) and inner:
            api.structs[name] = lay_out(api, [item for item in inner if item["kind"] == "FieldDecl"])
        elif node["kind"] == "FunctionDecl" and name.startswith(PREFIX):
            declared = [item for item in inner if item["kind"] == "ParmVarDecl"]
            parameters = {item["name"]: plain(item["type"]["qualType"]) for item in declared}
            api.functions[name] = plain(node["type"]["qualType"].split("(")[0]), parameters
    return api


def camel(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def class_name(struct: str) -> str:
    return camel(struct.removeprefix(PREFIX[:-1]))


def js_type(api: Api, member: Member) -> str:
    type_ = member.type[:-1] if member.count else member.type
    name = {TEXT: "string", "bool": "boolean"}.get(type_, class_name(type_) if type_ in api.structs else "number")
    return name + "[]" if member.count else name


def kinds(api: Api) -> list[str]:
    names = list(api.constants)
    first, last = names.index("ORRC_SHIP"), names.index("ORRC_UNKNOWN")
    return [name.removeprefix("ORRC_").lower() for name in names[first:last + 1]]


def js_value(api: Api, type_: str, at: str) -> str:
    """An expression for the value at an address. A pointer to anything but text stays an address."""
    if type_ in api.structs:
        return f"read{class_name(type_)}(heap, {at})"
    word = SCALARS.get(type_, SCALARS["size_t"])[1]
    raw = f"heap.get{word}({at}{'' if word == 'Uint8' else ', true'})"
    wrapped = {TEXT: f"readText(heap, {raw})", "bool": f"{raw} !== 0"}
    return wrapped.get(type_, f"Number({raw})" if word.startswith("Big") else raw)


def js_reader(api: Api, name: str, struct: Struct) -> Iterator[str]:
    title = class_name(name)
    yield f"/**\n * @typedef {{object}} {title}"
    for member in struct.members:
        yield f" * @property {{{js_type(api, member)}}} {camel(member.name)}"
    yield " */"
    yield f"export const {title}Layout = Object.freeze({{ SIZE: {struct.size},"
    for member in struct.members:
        yield "".join(f"  {camel(part.name)}: {part.offset}," for part in (member, member.count) if part)
    yield "});"
    lists = any(member.count for member in struct.members)
    known = f" @param {{Partial<{title}>}} [known] Lists that need not be read." if lists else ""
    yield f"/** @param {{DataView}} heap @param {{number}} at{known} @returns {{{title}}} */"
    yield f"export const read{title} = (heap, at{', known' if lists else ''}) => ({{"
    for member in struct.members:
        value = js_value(api, member.type, f"at + {member.offset}")
        if member.count:
            item = member.type[:-1]
            count = ("2 * " if member.name in PAIRS else "") + js_value(api, "size_t", f"at + {member.count.offset}")
            value = (f"known?.{camel(member.name)} ?? "
                     f"readList({value}, {count}, {api.measure(item)[0]}, (item) => {js_value(api, item, 'item')})")
        yield f"  {camel(member.name)}: {value},"
    yield "});"


def js_writer(name: str, struct: Struct) -> Iterator[str]:
    title = class_name(name)
    texts = any(member.type == TEXT for member in struct.members)
    keep = " @param {(text: string) => number} keep Gives a text its address." if texts else ""
    yield f"/** @param {{DataView}} heap @param {{number}} at @param {{Partial<{title}>}} value{keep} */"
    yield f"export function write{title}(heap, at, value{', keep' if texts else ''}) {{"
    for member in struct.members:
        word, given = SCALARS.get(member.type, SCALARS["size_t"])[1], f"value.{camel(member.name)}"
        forms = {TEXT: f"{given} ? keep({given}) : 0", "bool": f"{given} ? 1 : 0"}
        number = forms.get(member.type, f"BigInt({given} ?? 0)" if word.startswith("Big") else f"{given} ?? 0")
        yield f"  heap.set{word}(at + {member.offset}, {number}{'' if word == 'Uint8' else ', true'});"
    yield "}"


def js_exports(api: Api) -> Iterator[str]:
    def passed(type_: str) -> str:
        return "void" if type_ == "void" else "bigint" if type_.endswith("64_t") else "number"

    yield "/**\n * A function that returns a struct writes it to `result`.\n * @typedef {object} Exports"
    for name, (result, parameters) in api.functions.items():
        listed = [f"{camel(parameter)}: {passed(type_)}" for parameter, type_ in parameters.items()]
        if result in api.structs:
            listed, result = ["result: number", *listed], "void"
        yield f" * @property {{({', '.join(listed)}) => {passed(result)}}} {name}"
    yield " */"


def javascript(api: Api) -> Iterator[str]:
    yield "// Written by scripts/bindings.py from the headers of the client core, which say what each member means.\n"
    yield "import { readList, readText } from './heap.js';\n"
    yield from (f"export const {name} = {value};" for name, value in api.constants.items())
    yield f"export const KINDS = /** @type {{const}} */ ({json.dumps(kinds(api))});"
    yield from js_exports(api)
    taken = {type_ for _, parameters in api.functions.values() for type_ in parameters.values()}
    for name, struct in api.structs.items():
        yield from js_reader(api, name, struct)
        if f"{name}*" in taken and all(member.type in (TEXT, *SCALARS) for member in struct.members):
            yield from js_writer(name, struct)


def typescript(api: Api) -> Iterator[str]:
    yield "// Written by scripts/bindings.py from the headers of the client core, which say what each member means.\n"
    yield f"export type Kind = {' | '.join(map(json.dumps, kinds(api)))};"
    for name, struct in api.structs.items():
        yield f"export interface {class_name(name)} {{"
        yield from (f"  {camel(member.name)}: {js_type(api, member)};" for member in struct.members)
        yield "}"


if __name__ == "__main__":
    language = {"javascript": javascript, "typescript": typescript}[sys.argv[1]]
    print("\n".join(language(read_api(sys.argv[2], sys.argv[3:]))))
