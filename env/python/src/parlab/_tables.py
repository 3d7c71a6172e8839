"""A run's folder as pyarrow datasets."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyarrow.dataset import Dataset

_FORMAT = 1
_REMEDY = "restore it, or run the spec again in a new folder"


def load(folder: str | os.PathLike[str]) -> dict[str, Dataset]:
    """Returns a finished run's ``puzzles``, ``episodes`` and, if it stored them, ``steps``.

    The datasets are lazy: a scan decodes only the columns that it asks for. Each file's
    checksum is compared first, and a damaged or newer run raises ValueError.
    """
    import pyarrow.dataset  # slow to import, and environments do without it

    tables = _read_manifest(Path(folder, "manifest.json")).get("tables")
    if not tables:
        raise ValueError(
            f"the run in {folder} is not finished; "
            "give its run command again, or join its shards with parlab merge"
        )
    datasets = {}
    for name, vouched in tables.items():
        path = Path(folder, f"{name}.arrow").resolve()
        if _sha256(path) != vouched["sha256"]:
            raise ValueError(f"{path} is damaged: its checksum does not match; {_REMEDY}")
        datasets[name] = pyarrow.dataset.dataset(path, format="ipc")
    return datasets


def _read_manifest(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise FileNotFoundError(f"{path.parent} holds no run; give a folder that parlab run wrote")
    text = path.read_bytes()
    try:
        manifest: dict[str, Any] = json.loads(text)
        version, checksum = int(manifest["format_version"]), str(manifest["checksum"])
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is damaged: it is not what parlab writes; {_REMEDY}") from None
    if version > _FORMAT:
        raise ValueError(
            f"{path} has format {version}, newer than this parlab's {_FORMAT}; use a newer parlab"
        )
    # The checksum is of the file with zeros in its own place.
    if hashlib.sha256(text.replace(checksum.encode(), b"0" * 64, 1)).hexdigest() != checksum:
        raise ValueError(f"{path} is damaged: its checksum does not match; {_REMEDY}")
    return manifest


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()
