"""Asks a rule again, about a fragment."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from hlo_opt.check.firings.fragment import Copier, Fragment, structure
from hlo_opt.ir.diagnostics import listening
from hlo_opt.rewrite.firing import proposal
from hlo_opt.rewrite.rule import Rule


def fires_again(rule: Rule, settings: Mapping[str, Any], fragment: Fragment) -> bool:
    """Whether the rule makes the same rewrite there, and so relies on nothing that was cut off."""
    root, body = fragment.root, fragment.before.regions[0]
    if root is None:
        return False
    # A rule that fails on the fragment has relied on something else.
    with suppress(Exception), listening(lambda diagnostic: None):
        for match in rule.matches(root, settings):
            values, fresh = proposal(rule, match, settings)
            if values:
                replaced = dict(zip(root.results, values, strict=True))
                homes = dict.fromkeys(fresh, root.region)
                again = Copier(body.results, lambda op: True, replaced, homes)
                return structure(again.function(body.arguments)) == fragment.key[1]
    return False
