# SPDX-License-Identifier: GPL-2.0-only
"""The tables of what the M4's firmware is given at start-up."""

from collections.abc import Iterator

from tables import Digest, Folder, Record, Row, VectorError, header, rows, table

# Objects that are the same on every board are built for this one.
ANY_BOARD: Record = {"set": "j773g", "profile": "baseline", "entropy": "0x0"}

WRITTEN_LATE = ("opening-control", "boot-channel-message")

# Start-up records that are filed with the run-time ones. Their inputs are the address map.
RECORDS = (
    "queue_channel_table:channel_table",
    "queue_barrier:boot_barrier",
    "control_records:control_open",
    "control_records:control_pool_add",
    "compute_pool:pool_opening",
)


def _object(name: str, record: Record) -> Row:
    inputs = {**ANY_BOARD, **record["inputs"]}
    return {
        "name": name,
        "board": inputs["set"],
        "profile": inputs["profile"],
        "entropy": int(inputs["entropy"], 16),
        "late": record["object"] in WRITTEN_LATE,
        "address": int(record["address"], 16),
        "out": Digest(record["size"], record["sha256"]),
    }


def headers(folder: Folder) -> Iterator[tuple[str, str]]:
    """The name and text of each header."""
    boards: dict[str, dict[str, str]] = {}
    objects: list[Row] = []
    for source in folder.remaining():
        if not source.startswith("init-"):
            continue
        for record in folder.take(source):
            objects.append(_object(source.partition(":")[0].removeprefix("init-"), record))
            found = record["inputs"].get("properties")
            if found and boards.setdefault(record["inputs"]["set"], found) != found:
                raise VectorError(f"{source}: its board has other properties elsewhere")

    properties: list[Row] = [
        {"name": name, "hex": value, "board": board}
        for board, node in boards.items()
        for name, value in node.items()
    ]
    name = "agx_g16_board_vectors.h"
    yield name, header(name, [table("property", properties)])

    name = "agx_g16_init_vectors.h"
    yield name, header(name, [table("init", objects), table("record", rows(folder, *RECORDS))])
