#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Turns vectors in JSON into the headers beside this script.

The folder has those of the M4 in g16/ and those of the A18 Pro in g17/. Fails, and writes
nothing, if any record is neither converted nor known to be of no use.
"""

import argparse
import sys
from pathlib import Path

import g16_boot
import g16_work
import g17
from tables import Folder, VectorError

CONVERTERS = {"g16": (g16_work.headers, g16_boot.headers), "g17": (g17.headers,)}


def convert(path: Path) -> dict[str, str]:
    folder = Folder(path)
    headers = dict(item for converter in CONVERTERS[path.name] for item in converter(folder))
    if folder.remaining():
        raise VectorError("not converted: " + ", ".join(folder.remaining()))
    print(f"{path.name}: converted {folder.taken} records, skipped {folder.skipped}")
    return headers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    path: Path = parser.parse_args().folder

    try:
        headers = {name: text for fw in CONVERTERS for name, text in convert(path / fw).items()}
    except (OSError, ValueError, VectorError) as error:
        sys.exit(f"{path}: {error}")

    for name, text in headers.items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
