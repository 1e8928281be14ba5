"""The syntax of pipelines, pass options, and plug-ins that go wrong."""

import signal
from pathlib import Path

import pytest


@pytest.fixture
def run(cli):
    plugins = ["--load-plugin=plugin.py", "--load-plugin=faulty.py"]
    return lambda *args: cli("in.mlir", *plugins, *args)


@pytest.mark.parametrize(
    ("flag", "options"),
    [
        ("--echo", "1 1.0 False [] rows ''"),
        ("--echo=count=2 dry-run", "2 1.0 True [] rows ''"),
        ("--echo={scale=0.5}", "1 0.5 False [] rows ''"),
        ("-p=echo{sizes=1,2 mode=columns}", "1 1.0 False [1, 2] columns ''"),
        ("--pipeline=echo{sizes={1, 2} sizes=3},cse", "1 1.0 False [1, 2, 3] rows ''"),
        ("--pipeline= cse , echo { label='a, b}' } ", "1 1.0 False [] rows 'a, b}'"),
        ("--pass-pipeline=builtin.module(func.func(echo{count=3}))", "3 1.0 False [] rows ''"),
    ],
)
def test_options_are_typed_and_prints_stay_out_of_the_ir(run, flag, options):
    assert run(flag) == (0, run().out, f"echo {options}\n")


def test_spellings_run_in_the_order_given(run):
    err = run("--echo=count=1", "--pipeline=echo{count=2},echo{count=3}", "-echo=count=4").err
    assert [line.split()[1] for line in err.splitlines()] == ["1", "2", "3", "4"]


def test_rewrite_limit(run):
    assert "negate" in run("--tidy", "--rewrite-limit=0").out
    assert "negate" not in run("--tidy", "--rewrite-limit=1").out


def test_list_passes(run):
    code, out, _ = run("--list-passes")
    assert code == 0
    for row in ("tidy Cancels, then merges.", "count=<int> How many. (default: 1)", "symbol-dce"):
        assert row in " ".join(out.split())


def test_symbol_dce_keeps_a_private_main(run, program):
    program.write_text(program.read_text().replace("@main", "private @main"))
    assert "func.func private @main" in run("--symbol-dce").out


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ("cancl", "unknown pass 'cancl'; did you mean 'cancel'?"),
        ("canonicalise", "did you mean 'canonicalize'?"),
        ("func.fnuc(cse)", "unknown anchor 'func.fnuc'; did you mean 'func.func'?"),
        ("func.func(func.func(cse))", "would run on nothing"),
        ("func.func(stablehlo-refine-shapes)", "runs on a module"),
        ("builtin.module(builtin.module(cancel))", "not in a nested module"),
        ("echo{cont=1}", "'echo' has no option 'cont'; did you mean 'count'?"),
        ("canonicalize{top-dwn=1}", "did you mean 'top-down'?"),
        ("canonicalize{top-down=maybe}", "does not accept the options"),
        ("echo{count=x}", "option 'count' of 'echo' takes an integer, not 'x'"),
        ("echo{count}", "needs a value"),
        ("echo{mode=row}", "did you mean 'rows'?"),
        ("echo(count=1)", "options go in braces"),
        ("echo{count=1", "missing '}'"),
        ("cse cancel", "write passes with commas"),
        ("raising-pipeline", "pipeline 'raising-pipeline' failed: ZeroDivisionError"),
        ("textless-pipeline", "returned None"),
        ("endless-pipeline", "contains itself"),
    ],
)
def test_bad_pipeline(run, pipeline, message):
    code, out, err = run(f"--pipeline={pipeline}")
    assert (code, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--raises", "pass 'raises' raised ZeroDivisionError: division by zero (faulty.py:"),
        ("--exits", "pass 'exits' raised SystemExit"),
        ("--misparses", "pass 'misparses' failed: "),
        ("--returns-another", "pass 'returns-another' must change its module"),
        ("--emits-error", "in.mlir:2:8: error: no good"),
        ("--refuses", "in.mlir:2:8: error: cannot handle this"),
        ("--breaks --cse", "pass 'breaks' left invalid IR"),
        ("--breaks=admit=false --verify-each", "pass 'breaks' left invalid IR"),
        ("--rule-raises", "pass 'rule-raises': rule 'raising-rule' failed: AttributeError"),
        ("--rule-breaks --cancel", "pass 'rule-breaks': rule 'breaking-rule' left invalid IR"),
        ("--stablehlo-refine-arguments", "pass 'stablehlo-refine-arguments' failed: "),
    ],
)
def test_failing_pass_is_named_and_writes_nothing(run, flags, message):
    Path("out").write_text("old")
    code, out, err = run(*flags.split(), "-o", "out")
    assert (code, out, Path("out").read_text()) == (1, "", "old")
    assert message in err
    assert "Traceback" not in err


def test_debug_shows_the_traceback(run):
    code, _, err = run("--raises", "--debug")
    assert code == 1
    assert 'File "faulty.py"' in err


def test_interrupt(run):
    # A suite started in the background inherits an ignored SIGINT.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert run("--interrupted", "-o", "out").code == 130
    finally:
        signal.signal(signal.SIGINT, previous)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(:", "cannot load plug-in bad.py: SyntaxError"),
        ("from hlo_opt import regster_pass", "'hlo_opt'; did you mean 'register_pass'?"),
        ("from hlo_opt.ops import exp", "'hlo_opt.ops'; did you mean 'exponential'?"),
        ("raise SystemExit(0)", "cannot load plug-in bad.py: SystemExit"),
        ("register_pass(lambda module: None)", "a pass needs a name"),
        ("register_pass('inline')(lambda module: None)", "already a pass named 'inline'"),
        ("register_pass('p')(lambda module, table={}: None)", "option 'table' must be"),
        ("register_pass('p')(lambda module, size: None)", "'p' needs the option size=<str>"),
    ],
)
def test_bad_plugin(cli, source, message):
    Path("bad.py").write_text(f"from hlo_opt import register_pass\n{source}")
    code, out, err = cli("in.mlir", "--load-plugin", "bad.py", "--pipeline=p")
    assert (code, out) == (2, "")
    assert message in err
