"""What a plug-in can add, by both routes, and how a broken one is reported."""

import importlib.metadata
import subprocess
import sys
from pathlib import Path

import pytest

from hlo_opt.pipeline.plugins import ENTRY_POINT_GROUP, load_installed

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"
HEAD = (
    "from hlo_opt import *; from hlo_opt.ops import add, negate; from hlo_opt.patterns import X\n"
)


@pytest.fixture(params=["file", "entry point"])
def loading(request, monkeypatch):
    """Gives the flags that load a file, having installed it if that is the route."""

    def load(path):
        if request.param == "file":
            return ["--load-plugin", path.absolute()]
        name = path.parent.name if path.stem == "__init__" else path.stem
        entry = importlib.metadata.EntryPoint("mine", name, ENTRY_POINT_GROUP)
        monkeypatch.syspath_prepend(path.absolute().parents[path.stem == "__init__"])
        monkeypatch.setattr(importlib.metadata, "entry_points", lambda group: [entry])
        request.addfinalizer(lambda: sys.modules.pop(name, None))
        load_installed.cache_clear()
        return []

    yield load
    load_installed.cache_clear()


def test_example_adds_one_of_each(cli, loading):
    flags = loading(EXAMPLE / "hlo_opt_example" / "__init__.py")
    assert "stablehlo.abs" in cli(EXAMPLE / "test" / "rule.mlir", *flags, "--optimize").out
    checks = ["--split-input-file", "--verify-diagnostics"]
    code, out, err = cli(EXAMPLE / "test" / "ship.mlir", *flags, "--ship=memory=4", *checks)
    assert (code, err) == (0, "")
    assert "stablehlo.logistic" in out
    assert "stablehlo.divide" not in out
    assert "above=<int>" in cli(*flags, "--list-passes").out


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def f(:", "SyntaxError"),
        ("import absent", "No module named 'absent'"),
        ("import json; json.loads('')", "JSONDecodeError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("@rule(add(X, X, X))\ndef f(x): pass", "too many positional arguments"),
        ("@rule\ndef f(x): pass", "a rule needs a pattern"),
        ("import hlo_opt as h; h.form(negate(X))(lambda y: True)", "has no variable Y"),
        ("import hlo_opt as h; h.custom_call('a')(lambda: None)", "takes one CustomCall"),
        ("@rule(X)\ndef f(x): pass", "the pattern of rule 'f' must be an op"),
        ("@rule(negate(X))\ndef f(y): pass", "has no variable Y"),
        ("@rule(negate(X), needs='nsz')\ndef f(x): pass", "`needs` takes flags"),
        ("@rule(negate(X), on='f32')\ndef f(x): pass", "`on` takes a function"),
        ("@rule(negate(X), on=X)\ndef f(x): pass", "`on` takes a function"),
        ("@rule(negate(X), joins='optimize')\ndef f(x): pass", "leave `joins` out"),
        ("@form(X)\ndef f(x): pass", "the pattern of form 'f' must be an op"),
        ("@register_pass\ndef f(module): pass", "a pass needs a name"),
        ("@register_pass('p')\ndef f(): pass", "must take the module as its first parameter"),
        ("@register_graph_pass('p')\ndef f(graph, **options): pass", "cannot take * or **"),
        ("@register_pass('p')\ndef f(module, table: dict = {}): pass", "option 'table' must be"),
        ("@rule(negate(X))\ndef cancel_negations(x): pass", "negation.py:"),
        ("@form(negate(X))\ndef dense_resource(x): pass", "already a form"),
        ("@register_pipeline('optimize')\ndef f(): pass", "pipelines.py:"),
        ("@register_pass('cse')\ndef f(module): pass", "already a pass named 'cse', in jaxlib"),
        ("@register_pass('stats')\ndef f(module): pass", "already a flag --stats"),
        ("@register_pass('p', aliases=['help'])\ndef f(module): pass", "already a flag --help"),
        ("register_target('iree.toml')", "already a target 'iree'"),
    ],
)
def test_broken_plugin_is_reported_with_its_line(cli, loading, code, message):
    path = Path("broken.py")
    path.write_text(HEAD + code)
    status, out, err = cli("in.mlir", *loading(path), "--cse")
    assert (status, out) == (2, "")
    assert message in err
    assert f"{path.absolute()}:2" in err


def test_missing_plugin_is_named(cli, loading):
    code, _, err = cli("in.mlir", *loading(Path("absent.py")), "--cse")
    assert code == 2
    assert "cannot load plug-in" in err
    assert "absent" in err


def test_lit_configuration_imports_nothing_heavy():
    code = "import sys, hlo_opt.lit; print({'numpy', 'jaxlib'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
