"""Puts the template, the style, the script and the data into one file."""

import base64
import gzip
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

SCRIPTS = ("dom", "code", "graph", "diff", "program", "search", "explorer", "steps", "page")


def pack(data: Any) -> str:
    """Compressed JSON, which the page unpacks only when it needs it."""
    return base64.b64encode(gzip.compress(_json(data).encode(), 6, mtime=0)).decode()


def render(data: Any) -> bytes:
    """Only the script reads `data`, and it makes nothing but text of its strings."""
    template, style = _asset("page.html"), _asset("page.css")
    script = "".join(_asset(f"{name}.js") for name in SCRIPTS)
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    # Only a "<" can end a script element, or begin a comment in it.
    text = _json(data).replace("<", "\\u003c")
    page = Template(template).substitute(policy=policy, style=style, script=script, data=text)
    return page.encode()


def _json(data: Any) -> str:
    return json.dumps(data, default=vars, separators=(",", ":"))


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
