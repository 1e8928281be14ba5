"""Imports point one way, and the names that users type mean one thing each."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import hlo_opt
from hlo_opt.api import MEMBERS
from hlo_opt.rewrite.rule import all_rules
from hlo_opt.support.registry import registry

ROOT = Path(__file__).parents[2]
LAYERS = [
    "support",
    "ir",
    "rewrite",
    "ops",
    "targets",
    "cost",
    "pipeline",
    "check",
    "speed",
    "weights",
    "jobs",
    "authoring",
    "cli",
]


def imports(folder):
    """Each file with each dotted name that it takes from hlo_opt."""
    for path in sorted((ROOT / folder).rglob("*.py")):
        package = ".".join(path.relative_to(ROOT).parent.parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                base = []
                if isinstance(node, ast.ImportFrom):
                    base = resolve_name("." * node.level + (node.module or ""), package).split(".")
                for alias in node.names:
                    parts = [*base, *alias.name.split(".")]
                    if parts[0] == "hlo_opt":
                        yield path.name, parts[1:]


@pytest.mark.parametrize("layer", LAYERS)
def test_layer_imports_only_those_below_it(layer):
    allowed = [[name] for name in LAYERS[: LAYERS.index(layer) + 1]]
    assert [found for found in imports(f"hlo_opt/{layer}") if found[1][:1] not in allowed] == []


def test_passes_use_only_the_public_api():
    def is_public(parts):
        if parts[:1] in (["ops"], ["patterns"]):
            return len(parts) <= 2
        return not parts or parts[0] in hlo_opt.__all__

    assert [found for found in imports("passes") if not is_public(found[1])] == []


def test_passes_leave_the_drivers_fields_alone():
    private = set(hlo_opt.Node.__slots__) - set(MEMBERS[hlo_opt.Node].split())
    used = [
        (path.name, ast.unparse(node))
        for path in (ROOT / "passes").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr in private
    ]
    assert [found for found in used if not found[1].startswith("self.")] == []


def test_a_name_means_one_rule_or_one_file():
    """`only=`, `disable=` and `--trace` take rules and families alike."""
    families = {rule.function.__module__: rule.family for rule in all_rules()}
    names = [*registry().rules, *families.values()]
    assert {name for name in names if names.count(name) > 1} == set()


def test_no_modules_import_each_other():
    """Also inside functions, and for annotations alone."""
    needs = {}
    for path in [*(ROOT / "hlo_opt").rglob("*.py"), *(ROOT / "passes").rglob("*.py")]:
        parts = path.relative_to(ROOT).parts
        name = ".".join(parts).removesuffix(".py").removesuffix(".__init__")
        nodes = ast.walk(ast.parse(path.read_bytes()))
        needs[name] = {
            dotted
            for node in nodes
            if isinstance(node, ast.ImportFrom)
            for base in [resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))]
            for dotted in (f"{base}.{alias.name}" for alias in node.names)
        }
    modules = {
        name: {x if x in needs else x.rpartition(".")[0] for x in names}
        for name, names in needs.items()
    }
    assert len(list(TopologicalSorter(modules).static_order())) >= len(needs)


def test_only_passes_that_run_native_ones_touch_mlir():
    texts = {
        path.name: path.read_text(encoding="utf-8") for path in (ROOT / "passes").rglob("*.py")
    }
    assert [
        name for name, text in texts.items() if "import ir" in text and "run_native" not in text
    ] == []
