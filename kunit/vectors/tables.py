# SPDX-License-Identifier: GPL-2.0-only
"""Reads a folder of vectors, and formats them as C tables."""

import json
import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]

COLUMNS = 100
TAB = 8


class VectorError(Exception):
    """The folder is not what the tables expect."""


@dataclass(frozen=True)
class Digest:
    """The size and hash of an encoder's output."""

    size: int
    sha256: str


Value = bool | int | str | list[int] | Digest
Row = dict[str, Value]


class Folder:
    """The records of a folder. Each must be taken or skipped, once."""

    def __init__(self, path: Path) -> None:
        self.taken = 0
        self.skipped = 0
        self._records: dict[tuple[str, str], list[Record]] = {}
        for file in sorted(path.glob("*.json")):
            content = json.loads(file.read_text(encoding="utf-8"))
            for record in content if isinstance(content, list) else [content]:
                self._records.setdefault((file.stem, record["object"]), []).append(record)

    def remaining(self) -> list[str]:
        """The sources, as FILE:OBJECT, that nothing has claimed yet."""
        return [":".join(key) for key in self._records]

    def take(self, source: str) -> list[Record]:
        """Claims the records of FILE:OBJECT, or of a FILE that is named after its object."""
        file, _, name = source.partition(":")
        try:
            records = self._records.pop((file, name or file))
        except KeyError:
            raise VectorError(f"{source}: no such records") from None
        self.taken += len(records)
        return records

    def skip(self, source: str) -> None:
        """Claims records that no test is to have."""
        count = len(self.take(source))
        self.taken -= count
        self.skipped += count


def _inputs(record: Record) -> Row:
    """A record's values. A list of objects becomes a count, and an array for each member."""
    row: Row = {}
    for key, value in {**record["inputs"], **record.get("outputs", {})}.items():
        if isinstance(value, list):
            row[f"{key}_count"] = len(value)
            for member in value[0] if value else ():
                row[f"{key}_{member}"] = [int(item[member], 16) for item in value]
        elif isinstance(value, str):
            row[key] = int(value, 16) if value.startswith("0x") else value
        else:
            raise VectorError(f"{record['object']}: cannot convert {key} = {value!r}")
    return row


def _result(record: Record) -> Row:
    if "accepted" in record:
        return {"accepted": record["accepted"]}
    return {f"{record['object']}_out": Digest(record["size"], record["sha256"])}


def rows(folder: Folder, *sources: str) -> list[Row]:
    """One row for each case: records of several sources that describe the same one are merged."""
    cases: dict[str, Row] = {}
    for source in sources:
        for index, record in enumerate(folder.take(source)):
            name = record.get("case", str(index))
            row = cases.setdefault(name, {"name": name})
            if not row.keys().isdisjoint(_result(record)):
                raise VectorError(f"{source}: case {name} appears twice")
            for key, value in {**_inputs(record), **_result(record)}.items():
                if row.setdefault(key, value) != value:
                    raise VectorError(f"{source}: case {name} has another {key} elsewhere")
    return list(cases.values())


def stacked(folder: Folder, sources: Sequence[str], synonyms: dict[str, str]) -> list[Row]:
    """The rows of several sources of one object, which use different names for the same values."""
    return [
        {synonyms.get(key, key): value for key, value in row.items()}
        | {"name": f"{source.replace(':', '/')}/{row['name']}"}
        for source in sources
        for row in rows(folder, source)
    ]


def differences(content: Sequence[Row]) -> list[Row]:
    """Shortens rows that are variations of the first: their numbers become the XOR with its."""
    base, *others = content

    def difference(key: str, value: Value) -> Value:
        first = base[key]
        return value ^ first if type(value) is int and type(first) is int else value

    return [base, *({key: difference(key, value) for key, value in row.items()} for row in others)]


def _declaration(key: str, values: Sequence[Value]) -> str:
    match values[0]:
        case Digest():
            return f"struct agx_digest {key}"
        case bool():
            return f"bool {key}"
        case int():
            return f"u64 {key}"
        case str():
            return f"const char *{key}"
        case list():
            return f"u64 {key}[{max(len(v) for v in values if isinstance(v, list))}]"


def _literal(value: Value) -> str:
    """A C initialiser, with "~" for the spaces at which a line should not break."""
    match value:
        case Digest():
            return f'{{~{value.size:#x}, "{value.sha256}"~}}'
        case bool():
            return str(value).lower()
        case int():
            return f"{value:#x}" if value > 9 else str(value)
        case str():
            return f'"{value}"'
        case list():
            return "{~" + ", ".join(_literal(item) for item in value) + "~}"


def _initialiser(row: Row, members: Collection[str]) -> str:
    fields = [
        f".{'cmd.' if key.split('.')[0] in members else ''}{key}~="
        + (" " if isinstance(value, str) else "~")
        + _literal(value)
        for key, value in row.items()
        if value
    ]
    text = "{~" + ", ".join(fields) + "~},"
    lines = textwrap.wrap(
        text, COLUMNS - TAB, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return "".join(f"\t{line.replace('~', ' ')}\n" for line in lines)


def table(name: str, content: Sequence[Row], cmd: tuple[str, Collection[str]] | None = None) -> str:
    """Defines struct NAME_vector and the array NAME_vectors.

    cmd gives a structure and the names of its members, which then go in a field of that type.
    """
    members = cmd[1] if cmd else ()
    columns: dict[str, list[Value]] = {}
    for row in content:
        for key, value in row.items():
            if key.split(".")[0] not in members:
                columns.setdefault(key, []).append(value)

    declarations = [_declaration(key, values) for key, values in columns.items()]
    if cmd:
        declarations.append(f"struct {cmd[0]} cmd")
    return (
        f"struct {name}_vector {{\n"
        + "".join(f"\t{declaration};\n" for declaration in declarations)
        + f"}};\n\nstatic const struct {name}_vector {name}_vectors[] = {{\n"
        + "".join(_initialiser(row, members) for row in content)
        + "};\n"
    )


def header(name: str, parts: Sequence[str], includes: Sequence[str] = ()) -> str:
    guard = re.sub(r"\W", "_", name).upper()
    return "\n".join(
        [
            "/* SPDX-License-Identifier: GPL-2.0-only */\n"
            "/* Generated by kunit/vectors/generate.py. Do not edit. */\n"
            f"#ifndef {guard}\n#define {guard}\n",
            *(f"#include <{include}>\n" for include in includes),
            '#include "kunit/agx_vector.h"\n',
            *parts,
            "#endif\n",
        ]
    )
