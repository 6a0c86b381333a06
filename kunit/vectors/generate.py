#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Turns a folder of M4 vectors, in JSON, into the headers beside this script.

Fails, and writes nothing, if any record is not converted.
"""

import argparse
import sys
from pathlib import Path

import g16_boot
import g16_work
from tables import Folder, VectorError


def convert(folder: Folder) -> dict[str, str]:
    headers = dict(g16_work.headers(folder)) | dict(g16_boot.headers(folder))
    if folder.remaining():
        raise VectorError("not converted: " + ", ".join(folder.remaining()))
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
    print(f"converted {folder.taken} records")


if __name__ == "__main__":
    main()
