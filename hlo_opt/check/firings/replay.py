"""Asks a rule again, about a fragment."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from hlo_opt.check.firings.fragment import Copier, Fragment, structure
from hlo_opt.ir.diagnostics import listening
from hlo_opt.rewrite.firing import checked_values
from hlo_opt.rewrite.node import record
from hlo_opt.rewrite.pattern import Match
from hlo_opt.rewrite.rule import Rule


def fires_again(rule: Rule, settings: Mapping[str, Any], fragment: Fragment) -> bool:
    """Whether the rule makes the same rewrite there, and so relies on nothing that was cut off."""
    root, body = fragment.root, fragment.before.regions[0]
    if root is None:
        return False
    settings = {name: settings[name] for name in rule.settings if name in settings}
    # A rule that fails on the fragment has relied on something else.
    with suppress(Exception), listening(lambda diagnostic: None):
        for pattern in rule.orders:
            match = Match(root=root)
            match.root, match.refused = root, rule.refused
            if not pattern.match(root, match):
                continue
            bound = [match[name] for name in rule.variables]
            made, fresh = record(partial(rule.function, *bound, **settings))
            if made is not None and (values := checked_values(rule, root, made, fresh)):
                replaced = dict(zip(root.results, values, strict=True))
                homes = dict.fromkeys(fresh, root.region)
                again = Copier(body.results, lambda op: True, replaced, homes)
                return structure(again.function(body.arguments)) == fragment.key[1]
    return False
