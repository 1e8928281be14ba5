"""Names that a release has promised, for things that have since been renamed or merged."""

RULES = {
    "change-layout": "choose-layouts",
    "empty-to-constant": "drop-empty-ops",
    "transpose-equal-dot": "merge-commuted-dots",
}
"""For an older name of a rule, the rule that now does its work."""


class CannotCopy(Exception):
    """Every op can be copied, so only a rule raises this. It then does not fire."""
