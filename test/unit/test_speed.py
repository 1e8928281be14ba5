"""`--benchmark`, `--tune` and a plug-in's engine. That engine's clock is made up."""

import json
from pathlib import Path

import pytest
from commands import STORED, write
from conftest import INPUTS

from hlo_opt import OptimizeError, UsageError, optimize, register_engine
from hlo_opt.speed.stopwatch import timings

DOT = """\
func.func @main(%x: tensor<2x3xf32>, %w: tensor<3x32xf32>) -> tensor<2x32xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
    : (tensor<2x3xf32>, tensor<3x32xf32>) -> tensor<2x32xf32>
  %z = stablehlo.tanh %y : tensor<2x32xf32>
  return %z : tensor<2x32xf32>
}
"""
NK, EIGHT, SIXTEEN = "tensor<32x3xf32>", "tensor<4x3x8xf32>", "tensor<2x3x16xf32>"
TUNE = ("--tune", "--tune-cache=cache.json")


@pytest.fixture
def npu(cli, program):
    """Precompiles for the plug-in's engine, whose flags are given by keyword."""
    write("engine.py", (INPUTS / "engine.py").read_text())

    def run(*args, **patterns):
        flags = [f"--{name}={x}" for name, each in patterns.items() for x in each.split()]
        write("npu.toml", f'version = 1\nengine = "npu"\nflags = {json.dumps(flags)}')
        write("compiled", "")
        pipeline = "--precompile=target=npu.toml"
        return cli(program, "--load-plugin=engine.py", pipeline, "--report=report.json", *args)

    return run


def reported(key):
    return json.loads(Path("report.json").read_text())["inputs"][0][key]


def cached():
    return json.loads(Path("cache.json").read_text())["setups"]


def test_the_check_uses_the_engine_and_its_flags(npu):
    check = "--check-equivalence", "--save-inputs=saved.npz"
    assert "agrees on the reference interpreter and npu" in npu(*check).err
    assert npu(*check, wrong="main").code == 3
    code, _, err = npu(*check, "--engine=interpreter,npu", refuse="main")
    assert (code, "no kernel for that" in err) == (4, True)
    assert "did you mean 'npu'" in npu("--engine=npv").err


def test_benchmark(npu):
    code, out, err = npu("--benchmark", "--summary=summary.md", slow="negate")
    [main] = reported("benchmark")["functions"]
    assert (code, "func.func" in out, "speed-up 2.00x" in err) == (0, True, True)
    assert (main["before"]["run_seconds"], main["speedup"]) == pytest.approx((2, 2))
    assert not main["before"]["legalized"]
    assert "2,000.00 ms → 1,000.00 ms | 2.00" in Path("summary.md").read_text(encoding="utf-8")


def test_max_slowdown(npu):
    code, _, err = npu("--max-slowdown=1.9", "-o", "out.mlir", fast="negate")
    assert (code, Path("out.mlir").exists()) == (1, False)
    assert "@main takes 2.00 times as long as before" in err
    assert npu("--max-slowdown=2.1", fast="negate").code == 0


def test_what_was_not_timed_does_not_pass(npu):
    code, _, err = npu("--max-slowdown=100", refuse="main")
    assert (code, reported("benchmark")) == (4, None)
    assert "cannot benchmark @main: npu refuses it: no kernel for that" in err


def test_a_refused_input_is_only_legalised(npu, program):
    call = "custom_call @mhlo.tan(%x) : (tensor<2xf32>) ->"
    program.write_text(program.read_text().replace("negate %x :", call))
    assert "legalised, as the compiler" in npu("--benchmark", refuse="custom_call").err
    [main] = reported("benchmark")["functions"]
    assert (main["before"]["legalized"], main["after"]["legalized"]) == (True, False)


def test_tuning_keeps_the_fastest_form_that_is_right(npu, program):
    program.write_text(DOT)
    speeds = {"fast": f"{EIGHT} {EIGHT} {NK} {NK} {SIXTEEN}", "wrong": EIGHT, "crash": NK}
    code, out, err = npu(*TUNE, **speeds)
    [op] = cached()[0]["ops"].values()
    assert (code, SIXTEEN in out, op["choice"]) == (0, True, "weight-in-panels")
    assert op["failed"]["fused-panels-of-8"] == "its values differ"
    assert "crashed" in op["failed"]["weight-as-nk"]
    assert (
        "tuning 1 of 1: dot_general(2x3xf32, 3x32xf32): weight-in-panels, 500.00 ms, 2.00x" in err
    )

    saved = Path("cache.json").read_bytes()
    assert npu(*TUNE, **speeds).out == out
    assert (Path("compiled").read_text(), Path("cache.json").read_bytes()) == ("", saved)

    write("version", "2")
    assert npu(*TUNE, **speeds).out == out
    assert [setup["compiler_version"] for setup in cached()] == ["1", "2"]


def test_the_whole_program_has_the_last_word(npu, program):
    program.write_text(DOT)
    speeds = {"fast": SIXTEEN, "slow": f"{SIXTEEN}.*tanh {SIXTEEN}.*tanh"}
    untuned = npu(**speeds).out
    for measured in (1, 0):
        assert npu(*TUNE, **speeds).out == untuned
        tuning = reported("tuning")
        assert (tuning["choice"], tuning["measured"]) == ("untuned", measured)
    assert not Path("compiled").read_text()


def test_the_budget_ends_a_compiler_that_hangs(npu, program):
    program.write_text(DOT)
    code, out, err = npu(*TUNE, "--tune-budget=2", hang="main")
    assert (code, out, Path("cache.json").exists()) == (0, npu().out, False)
    assert "warning: 1 op could not be tuned within --tune-budget" in err


def test_blame_follows_the_tuned_forms(npu, program):
    program.write_text(DOT)
    check = "--check-equivalence", "--save-inputs=saved.npz"
    code, _, err = npu("--tune", *check, fast=SIXTEEN, wrong=f"{SIXTEEN}.*tanh")
    assert (code, "rule 'weight-in-panels'" in err) == (3, True), err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_cache_of_version_1_opens(npu, program, monkeypatch, encoding):
    monkeypatch.setattr("hlo_opt.speed.cache.processor", lambda: "a processor")
    text = (STORED / "tuning-1.json").read_text()
    Path("cache.json").write_text(text, encoding, newline="\r\n")
    program.write_text(DOT)
    assert SIXTEEN in npu(*TUNE, fast=SIXTEEN).out
    assert not Path("compiled").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 1,\n<<<<<<< HEAD', "cache.json:2:1: this is no tuning cache"),
        ('{"version": 2, "setups": []}', "it has version 2, but this hlo-opt reads version 1"),
        ('{"version": 1, "inputs": []}', "this is no tuning cache"),
        ('{"version": 1, "setups": [{"ops": {"a": 1}, "programs": {}}]}', "it is damaged"),
    ],
)
def test_another_file_is_not_taken_for_a_cache(npu, text, message):
    write("cache.json", text)
    code, _, err = npu(*TUNE)
    assert (code, message in err, Path("cache.json").read_text()) == (2, True, text)


def test_usage(cli, program, monkeypatch):
    assert "needs a pipeline that chooses forms" in cli(program, "--optimize", "--tune").err
    assert "--tune-cache does nothing without --tune" in cli(program, "--tune-cache=c.json").err
    same = "--tune", "--tune-cache=out.mlir", "-o", "out.mlir"
    assert "would replace the output" in cli(program, "--precompile=target=xla", *same).err
    monkeypatch.setattr("hlo_opt.jobs.measuring.is_installed", lambda engine: False)
    code, _, err = cli(program, "--precompile=target=iree", "--benchmark")
    assert (code, "pip install iree" in err) == (2, True)
    with pytest.raises(UsageError, match="already an engine"):
        register_engine("xla")


def test_found_settings_cannot_pass_flags(cli, program, monkeypatch):
    monkeypatch.delenv("HLO_OPT_ISOLATED")
    write("base.toml", 'version = 1\nextends = "xla"\nflags = ["--xla_dump_to=dump"]')
    write("mine.toml", 'version = 1\nextends = "base.toml"')
    write("hlo-opt.toml", 'pipeline = "precompile{target=mine.toml}"')
    assert "would pass a target file's flags to a compiler" in cli(program).err
    assert cli(program, "--config=hlo-opt.toml").code == 0


def test_drift_that_slows_every_program_cancels():
    paces = [1, 1, 1, 3, 3, 3, 2]
    first, second = timings([[pace, 2 * pace] for pace in paces[:-1]] + [[1, 6]])
    assert second.seconds / first.seconds == pytest.approx(2)
    assert (first.least, first.runs) == (1, 7)


@pytest.mark.parametrize(
    ("engine", "flag"),
    [
        ("xla", "--xla_cpu_enable_fast_min_max=true"),
        pytest.param("iree", "--iree-llvmcpu-target-cpu=generic", marks=pytest.mark.iree),
    ],
)
def test_on_the_real_compiler(program, engine, flag):
    def measure(flag):
        write("mine.toml", f'version = 1\nextends = "{engine}"\nflags = ["{flag}"]')
        text, pipeline = DOT.replace("32x", "8x"), "precompile{target=mine.toml}"
        return optimize(text, pipeline, benchmark=True, tune=True, tune_cache="cache.json").report

    report = measure(flag)
    [op] = cached()[0]["ops"].values()
    assert (op["microseconds"].keys(), "failed" in op) == ({"as-is", "weight-as-nk"}, False)
    assert (report.benchmark["engine"], report.benchmark["flags"]) == (engine, [flag])
    assert report.benchmark["functions"][0]["after"]["runs"] >= 7
    with pytest.raises(OptimizeError, match="no_such_flag"):
        measure("--no_such_flag=1")


def test_a_slowdown_of_zero_is_refused():
    with pytest.raises(UsageError, match="must be above zero"):
        optimize("", "precompile{target=xla}", benchmark=True, max_slowdown=0)
