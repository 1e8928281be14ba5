"""Lists the tensors of checkpoints, which may be in shards. Each is read only when it is needed."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hlo_opt.check.array_files import Reader, open_arrays
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import HloError


def tensors_of(checkpoints: Sequence[Path | Mapping[str, Array]]) -> dict[str, Reader]:
    found: dict[str, Reader] = {}
    for checkpoint in checkpoints:
        if isinstance(checkpoint, Mapping):
            more: dict[str, Reader] = {n: partial(np.asarray, x) for n, x in flat(checkpoint)}
        else:
            path = _in_folder(checkpoint) if os.path.isdir(checkpoint) else checkpoint
            more = _shards(path) if path.suffix.lower() == ".json" else open_arrays(path).readers
        if twice := found.keys() & more.keys():
            raise HloError(f"two of the checkpoints have a tensor '{min(twice)}'")
        found |= more
    return found


def flat(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The leaves of nested dictionaries, with their keys joined by dots."""
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _in_folder(folder: Path) -> Path:
    """As the Hugging Face hub has them."""
    found = sorted(folder.glob("*.safetensors.index.json")) or sorted(folder.glob("*.safetensors"))
    if len(found) != 1:
        holds = ", ".join(path.name for path in found) or "no .safetensors file"
        raise HloError(f"the folder {folder} holds {holds}; name one file")
    return found[0]


def _shards(index: Path) -> dict[str, Reader]:
    try:
        document = json.loads(index.read_bytes())
    except OSError as error:
        raise HloError(f"cannot read {index}: {error.strerror}") from None
    except ValueError as error:
        raise HloError(f"{index} is not valid JSON: {error}") from None
    places = document.get("weight_map") if isinstance(document, dict) else None
    if not isinstance(places, dict) or not all(isinstance(p, str) for p in places.values()):
        raise HloError(f"{index} is no index of shards, as it has no weight_map of names to files")
    shards = {name: open_arrays(index.parent / name).readers for name in sorted({*places.values()})}
    for tensor, shard in places.items():
        if tensor not in shards[shard]:
            raise HloError(f"{index} puts '{tensor}' in {shard}, which lacks it")
    return {tensor: shards[shard][tensor] for tensor, shard in places.items()}
