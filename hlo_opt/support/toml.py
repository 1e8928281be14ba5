"""Reads the TOML files of users: settings and targets."""

from pathlib import Path
from typing import Any

import webencodings

from hlo_opt.support.usage import UsageError


def read_toml(path: Path) -> dict[str, Any]:
    import tomllib  # Most runs have no such file.

    try:
        return tomllib.loads(webencodings.decode(path.read_bytes(), "utf-8")[0])
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
