#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Turns a folder of M4 vectors, in JSON, into the headers beside this script.

Fails, and writes nothing, if a record is neither converted nor left out for a stated reason.
"""

import argparse
import sys
from pathlib import Path

import g16_work
from tables import Folder, VectorError

BOOT_TIME = (
    "init-",
    "control_records:control_open",
    "control_records:control_pool_add",
    "compute_pool:pool_opening",
    "queue_barrier:boot_barrier",
    "queue_channel_table:",
)


def convert(folder: Folder) -> dict[str, str]:
    headers = dict(g16_work.headers(folder))
    for source in folder.remaining():
        if source.startswith(BOOT_TIME):
            folder.leave_out(source, "used only at start-up")
    if folder.remaining():
        raise VectorError("neither converted nor left out: " + ", ".join(folder.remaining()))
    return headers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    path: Path = parser.parse_args().folder

    try:
        folder = Folder(path)
        headers = convert(folder)
    except (OSError, ValueError, VectorError) as error:
        sys.exit(f"{path}: {error}")

    for name, text in headers.items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
    for source, count, reason in folder.left_out:
        print(f"left out {source} ({count}): {reason}")
    print(f"converted {folder.taken} records")


if __name__ == "__main__":
    main()
