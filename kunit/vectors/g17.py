# SPDX-License-Identifier: GPL-2.0-only
"""The tables of the A18 Pro's objects."""

import re
from collections.abc import Iterator
from typing import Any

from g16_work import RENDER_COMMAND
from tables import Digest, Folder, Record, Row, VectorError, header, table

# For each suite: its tables, and the sources that follow one another in each.
SUITES = {
    "queue": {
        "queue_record": ["run-queue:queue_record"],
        "channel_slot": ["run-queue:channel_slot"],
        "event_item": ["run-queue:event_item"],
        "job_list": ["run-queue:job_list"],
        "pointer_block": ["run-queue:pointer_block"],
        "job_record": [
            "run-compute:compute_job_record",
            "run-render:ta_job_record",
            "run-render:frag_job_record",
        ],
    },
    "compute": {
        "descriptor": ["run-compute:compute_descriptor"],
        "bind": ["run-compute:compute_bind_item"],
        "sched_record": ["run-compute:compute_sched_record"],
        "operand_table": ["run-operands:operand_table"],
        "operand_list": ["run-operands:operand_page_list"],
        "compute_operands": ["run-operands:operand_desc_compute"],
        "render_operands": ["run-operands:operand_desc_render"],
    },
    "tvb": {
        "page_list": ["run-tvb:tvb_page_list"],
        "block_list": ["run-tvb:tvb_block_list"],
        "counts": ["run-tvb:tvb_counts"],
        "manager": ["run-tvb:tvb_manager"],
        "sched_records": ["run-tvb:sched_records_1_to_35"],
        "scenes": ["run-tvb:scene_records_1_to_79"],
    },
    "init": {
        "root": ["boot-a18-objects:a18_root"],
        "main_config": ["boot-a18-objects:a18_main_config"],
        "voltages": ["boot-a18-objects:a18_hwdata_other_voltages"],
    },
}

# Objects of the start-up whose vectors do not say where they are.
PLACES = {
    "boot-a18-objects:a18_status_a": 0xFFFFFC200002EE40,
    "boot-a18-opening:a18_operand_desc_presented": 0xFFFFFC20C0828000,
    "boot-a18-opening:a18_record_page_a": 0xFFFFFC20015E0000,
    "boot-a18-opening:a18_record_page_b": 0xFFFFFC20015E8000,
}

# What the driver never writes: the firmware's own output, the opening that it does not use,
# and the M5.
NOT_EMITTED = re.compile(
    r".*:a18_(status_a_acknowledged|control_20|operand_desc_before_registration)|boot-m5-.*"
)

ENGINES = {"ta": 0, "frag": 1, "compute": 2}

# Inputs of a render's descriptors that are not the same for both.
OF_ONE_HALF = re.compile(r"desc_low|status_\w+|stamp_\w+|user_ts_\w+")
NESTED_MEMBER = re.compile(r"^(depth|stencil|(?:partial_)?(?:bg|eot))_")


def _numbers(value: Any) -> list[int]:
    if isinstance(value, str):
        return [int(value, 16)]
    return [number for item in value for number in _numbers(item)]


def _row(name: str, record: Record) -> Row:
    """A list, of whatever depth, becomes a flat array and the length of its outer level."""
    row: Row = {"name": name}
    for key, value in record["inputs"].items():
        if isinstance(value, list):
            row |= {key: _numbers(value), f"{key}_count": len(value)}
        else:
            row[key] = int(value, 16)
    return row | {"out": Digest(record["size"], record["sha256"])}


def _rows(folder: Folder, *sources: str) -> list[Row]:
    """The records of each source in turn. Objects that belong to one engine get its number."""
    content: list[Row] = []
    for source in sources:
        name = source.partition(":")[2]
        engine = ENGINES.get(name.partition("_")[0]) if len(sources) > 1 else None
        for index, record in enumerate(folder.take(source)):
            content.append(_row(f"{name}/{index}", record))
            if engine is not None:
                content[-1]["engine"] = engine
    return content


def _renders(folder: Folder) -> list[Row]:
    """One row for both descriptors of a render."""
    content: list[Row] = []
    halves = (_rows(folder, f"run-render:{half}_descriptor") for half in ("ta", "frag"))
    for index, pair in enumerate(zip(*halves, strict=True)):
        row: Row = {"name": str(index)}
        for half, inputs in zip(("ta", "frag"), pair):
            del inputs["name"]
            for key, value in inputs.items():
                if key == "out" or OF_ONE_HALF.fullmatch(key):
                    row[f"{half}_{key}"] = value
                elif row.setdefault(NESTED_MEMBER.sub(r"\1.", key), value) != value:
                    raise VectorError(f"render {index}: its halves differ in {key}")
        content.append(row)
    return content


def _image(folder: Folder) -> list[Row]:
    content: list[Row] = []
    for source in [s for s in folder.remaining() if s.startswith("boot-a18-graph:")] + [*PLACES]:
        for record in folder.take(source):
            row = _row(record["object"], record)
            content.append(
                {"name": row["name"], "va": PLACES.get(source) or row["va"], "out": row["out"]}
            )
    return content


def headers(folder: Folder) -> Iterator[tuple[str, str]]:
    """The name and text of each header."""
    for source in filter(NOT_EMITTED.fullmatch, folder.remaining()):
        folder.skip(source)

    for suite, tables in SUITES.items():
        parts = [table(name, _rows(folder, *sources)) for name, sources in tables.items()]
        if suite == "init":
            parts.append(table("image", _image(folder)))
        name = f"agx_g17_{suite}_vectors.h"
        yield name, header(name, parts)

    binds = _rows(folder, "run-render:ta_bind_item", "run-render:frag_bind_item")
    parts = [table("render", _renders(folder), RENDER_COMMAND), table("bind", binds)]
    name = "agx_g17_render_vectors.h"
    yield name, header(name, parts, ["uapi/drm/asahi_drm.h"])
