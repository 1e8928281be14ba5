"""Puts the template, the style, the script and the data into one file."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any


def render(data: Any) -> bytes:
    """Only the script reads `data`, and it makes nothing but text of its strings."""
    template, style = _asset("page.html"), _asset("page.css")
    script = _asset("graph.js") + _asset("page.js")
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    # Only a "<" can end a script element, or begin a comment in it.
    text = json.dumps(data, default=vars, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(template).substitute(policy=policy, style=style, script=script, data=text)
    return page.encode()


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
