#!/usr/bin/env python3
"""A build step: writes the tables by which client/godot/ knows the client core's structs, functions and constants.

Usage: scripts/bindings_godot.py CLANG HEADER...
"""
import sys
from typing import Iterator

from bindings import PAIRS, PREFIX, SCALARS, TEXT, Api, read_api

# What is too large to copy in every frame. The extension has its own way to give each that a game needs.
LEFT_OUT = {"entities", "particles", "files", "manifest", "data", "world", "minimap", "stamps"}
# A function's first parameter, and where the object keeps it.
OWNERS = {"orrc_client*": "client", "orrc_view*": "view", "orrc_picture*": "picture"}
BY_HAND = {"create", "destroy", "output", "frame", "picture_destroy", "picture_draw"}
# Every Object has methods of these names already.
RENAMED = {"connect": "connect_to_server", "disconnect": "disconnect_from_server"}


def describe(name: str, type_: str, more: str = "") -> str:
    """A `member` of client/godot/records.h."""
    pointer = ", .pointer = true" if type_.endswith("*") and type_ != TEXT else ""
    return f'{{"{name}", &type_{type_.replace(TEXT, "text").rstrip("*")}{pointer}{more}}}'


def types(api: Api) -> Iterator[str]:
    yield "const type type_text = {TYPE_TEXT, sizeof(char *)};"
    for name in SCALARS:
        kind = {"b": "BOOL", "f": "REAL", "d": "REAL", "i": "SIGNED"}.get(name[0], "UNSIGNED")
        yield f"const type type_{name} = {{TYPE_{kind}, sizeof({name})}};"
    for name, struct in api.structs.items():
        members = [member for member in struct.members if member.name not in LEFT_OUT]
        yield f"const type type_{name} = {{TYPE_RECORD, sizeof({name}), {len(members)}, (member[]){{"
        for member in members:
            more = f", .offset = offsetof({name}, {member.name})"
            if member.count:
                more += f", .count_offset = offsetof({name}, {member.count.name}), .each = {1 + (member.name in PAIRS)}"
            yield f"    {describe(member.name, member.type, more)},"
        yield "    {0}}};"
    yield f"static const type *const records[] = {{{', '.join(f'&type_{name}' for name in api.structs)}}};"


def functions(api: Api) -> Iterator[str]:
    """Each function whose parameters a script can give becomes a method."""
    def is_flat(type_: str) -> bool:
        struct = api.structs.get(type_[:-1])
        return type_ in (TEXT, *SCALARS) or bool(struct and all(part.type in SCALARS for part in struct.members))

    rows = []
    for function, (result, parameters) in api.functions.items():
        name, given = function.removeprefix(PREFIX), list(parameters.items())
        owner = OWNERS.get(given[0][1]) if given else None
        given = given[1:] if owner else given
        if name in BY_HAND or not parameters or not all(is_flat(type_) for _, type_ in given):
            continue
        passed = [f"in[{i}]" if type_[:-1] in api.structs else f"*({type_} *)in[{i}]"
                  for i, (_, type_) in enumerate(given)]
        kept = "" if result == "void" else f"*({'const ' * result.endswith('*')}{result} *)out = "
        yield f"static void call_{name}(core *self, void **in, void *out) {{"
        yield "    (void)self, (void)in, (void)out;"
        yield (f"    {f'if (self->{owner}) ' if owner else ''}{kept}"
               f"{function}({', '.join([f'self->{owner}'] * bool(owner) + passed)});\n}}")
        listed = ", ".join(describe(parameter, type_.rstrip("*") if type_ != TEXT else type_)
                           for parameter, type_ in given)
        rows.append(f'    {{"{RENAMED.get(name, name)}", {len(given)}, NULL, call_{name}, '
                    f'{"{0}" if result == "void" else describe("", result)}, {{{listed or "{0}"}}}}},')
    yield from ("static method derived_methods[] = {", *rows, "};")


if __name__ == "__main__":
    declared = read_api(sys.argv[1], sys.argv[2:])
    print("/* Written by scripts/bindings_godot.py from the headers of the client core. */")
    print(*types(declared), *functions(declared), sep="\n")
    print("static const constant constants[] = {")
    print(*(f'    {{"{name.removeprefix("ORRC_")}", {name}}},' for name in declared.constants), "};", sep="\n")
