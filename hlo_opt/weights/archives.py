"""Writes weights to a file, with the library whose format it has."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import save_file

from hlo_opt.check.array_files import WEIGHTS_KEY, WEIGHTS_VERSION
from hlo_opt.ir.constants import Array
from hlo_opt.weights.settings import IRPA


def write_archive(path: Path, weights: Mapping[str, Array]) -> None:
    """The suffix decides the format. Raises OSError."""
    arrays = {name: np.ascontiguousarray(weights[name]) for name in sorted(weights)}
    try:
        if path.suffix.lower() == IRPA:
            from iree.runtime import ParameterIndex

            index = ParameterIndex()
            for name, array in arrays.items():
                index.add_buffer(name, array.reshape(-1).view(np.uint8))
            index.create_archive_file(str(path))
        else:
            save_file(arrays, path, {WEIGHTS_KEY: WEIGHTS_VERSION})
    except (SafetensorError, RuntimeError, ValueError) as error:
        raise OSError(0, str(error)) from None
