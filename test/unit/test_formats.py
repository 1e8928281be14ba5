"""Every format in and out, the round trips, and the limits of the real command."""

import os
import subprocess
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jaxlib.mlir import ir
from running import run

from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.file_kinds import artifact_version, kind_of
from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import to_bytecode

X = np.linspace(-1, 1, 24, dtype="f").reshape(2, 3, 4)
OUTPUTS = ["a.mlir", "a.mlirbc", "a.vhlo", "a.hlo", "a.hlo.pb"]
RESOURCE = """func.func @main() -> tensor<2xf32> {
  %0 = stablehlo.constant dense_resource<w> : tensor<2xf32>
  return %0 : tensor<2xf32>
}
{-# dialect_resources: {builtin: {w: "0x040000000000803F00000040"}} #-}
"""


def model(x):
    y = jnp.tanh(x.transpose(2, 0, 1).reshape(8, 3) @ np.arange(6, dtype="f").reshape(3, 2))
    return jax.lax.fori_loop(0, 3, lambda i, y: y * 2, y.T).sum(1), jax.lax.erf(x)


def command(*args, code="", **env):
    script = f"{code}\nfrom hlo_opt.cli import hlo_opt; hlo_opt()"
    return subprocess.run(
        [sys.executable, "-c", script, *args],
        env=os.environ | env,
        capture_output=True,
        text=True,
        errors="replace",
    )


def dump(proto):
    return b"\n" + bytes([len(proto) & 0x7F | 0x80, len(proto) >> 7]) + proto + b"\x1a\0"


@pytest.fixture(scope="module")
def lowered():
    return jax.jit(model).lower(X)


@pytest.mark.parametrize(
    "form",
    [
        lambda lowered: lowered.as_text("hlo").encode(),
        lambda lowered: lowered.as_text("hlo").replace("\n", "\r\n").encode("utf-16"),
        lambda lowered: lowered.compiler_ir("hlo").as_serialized_hlo_module_proto(),
        lambda lowered: dump(lowered.compiler_ir("hlo").as_serialized_hlo_module_proto()),
        lambda lowered: lowered.compile().as_text().encode(),
    ],
    ids=["text", "utf-16", "proto", "dumped-proto", "compiled"],
)
def test_hlo_from_jax(cli, program, lowered, form):
    program.write_bytes(form(lowered))
    code, out, err = cli(program, "-p", "legalize")
    assert (code, err) == (0, "")
    for actual, expected in zip(run(out, X), model(X), strict=True):
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)


def test_bitcast_follows_the_layouts(cli, program):
    text = "ENTRY e {\n x = f32[2,3,4]{0,2,1} parameter(0)\n ROOT y = f32[4,2,3]{1,0,2} bitcast(x)}"
    program.write_text(text)
    np.testing.assert_array_equal(run(cli(program).out, X)[0], X.transpose(2, 0, 1))
    program.write_text(text.replace("{1,0,2}", "{1,0,2:T(2,128)}"))
    assert "depends on the device's memory layout" in cli(program).err


def test_mhlo_becomes_stablehlo(cli, program):
    expected = cli(program)
    program.write_text(program.read_text().replace("stablehlo", "mhlo"))
    assert cli(program) == expected


def test_vhlo_as_text(cli, program):
    expected = cli(program)
    cli(program, "--stablehlo-legalize-to-vhlo", "-o", "v.mlir")
    assert "vhlo.negate_v1" in Path("v.mlir").read_text()
    assert cli("v.mlir") == expected


@pytest.mark.parametrize("name", OUTPUTS)
def test_round_trip(cli, program, lowered, name):
    program.write_text(lowered.as_text())
    assert cli(program, "-p", "legalize", "-o", name) == (0, "", "")
    Path(name).rename("nameless")
    for actual, expected in zip(run(cli("nameless").out, X), model(X), strict=True):
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("name", OUTPUTS)
def test_in_place_keeps_the_format(cli, program, name):
    def format_of(path):
        content = Source.of("", path.read_bytes()).content
        return kind_of(content), artifact_version(content)

    cli(program, "-o", name, *["--target-version=1.1.0"] * name.endswith("vhlo"))
    before = format_of(Path(name).replace(program))
    assert cli(program, "--in-place", "-p", "optimize").code == 0
    assert format_of(program) == before
    assert "negate" not in cli(program).out


@pytest.mark.parametrize("name", OUTPUTS)
def test_resources_keep_their_values(cli, program, name):
    program.write_text(RESOURCE)
    assert cli(program, "-o", name) == (0, "", "")
    out = cli(name).out
    assert "0000803F00000040" in out or "dense<[1.000000e+00, 2.000000e+00]>" in out


@pytest.mark.parametrize("name", OUTPUTS[1:])
def test_elided_constants_do_not_go_silently_into_other_formats(cli, program, name):
    program.write_text(RESOURCE.partition("{-#")[0].replace("<w>", "<__elided__>"))
    assert cli(program).err == ""
    code, _, err = cli(program, "-o", name)
    assert code == (name != "a.mlirbc")
    assert "leaves out the values of a constant" in err


def test_hlo_text_keeps_large_constants_and_backend_configs(cli, program):
    values = ", ".join(map(str, range(500)))
    program.write_text(
        f"ENTRY e {{\n c = s32[500] constant({{{values}}})\n"
        'ROOT r = s32[] custom-call(c), custom_call_target="f", backend_config="mine"\n}'
    )
    out = cli(program, "--emit=hlo").out
    assert values in out
    assert 'backend_config="mine"' in out


def test_hlo_needs_a_main_function(cli, program):
    program.write_text(program.read_text().replace("@main", "@f"))
    assert (
        "cannot write HLO: conversion requires module with `main`" in cli(program, "--emit=hlo").err
    )


def test_artifact_has_the_version_asked_for_and_invents_no_locations(cli, program):
    assert cli(program, "--target-version=1.2.0", "-o", "a.bin").code == 0
    assert artifact_version(Path("a.bin").read_bytes()) == "1.2.0"
    assert cli("a.bin") == cli(program)


def test_op_that_needs_a_newer_version_is_named(cli, program):
    program.write_text(program.read_text().replace("negate %0", "tan %0"))
    code, _, err = cli(program, "--target-version=1.0.0", "-o", "a.bin")
    assert code == 1
    assert err.startswith("in.mlir:3:8: error: this stablehlo.tan is too new for StableHLO 1.0.0")
    assert "--target-version=1.4.0" in err
    assert cli(program, "--target-version=1.4.0", "-o", "a.bin").code == 0


def test_artifact_cannot_hold_chlo(cli, program):
    program.write_text(
        "func.func @main(%x: tensor<f32>) -> tensor<f32> {\n"
        "%0 = chlo.sinh %x : tensor<f32> -> tensor<f32>\nreturn %0 : tensor<f32>\n}"
    )
    assert "cannot hold chlo.sinh; add legalize-chlo" in cli(program, "-o", "a.vhlo").err
    assert cli(program, "--legalize-chlo", "-o", "a.vhlo").code == 0


@pytest.mark.parametrize("flags", ["1.2", "0.1.0", "9.0.0", "new", "1.0.0 --emit=text"])
def test_bad_version_is_bad_usage_before_any_work(cli, flags):
    code, _, err = cli("missing.mlir", "--target-version", *flags.split())
    assert code == 2
    assert "missing.mlir" not in err


def test_paths_of_any_script_in_the_c_locale(program):
    source = program.rename("模型 é.mlir")
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = command(source, "--mlir-print-debuginfo", "-o", "вы ход.mlir", **plain)
    assert done.returncode == 0, done.stderr
    assert 'loc("\\E6\\A8\\A1' in Path("вы ход.mlir").read_text()


def nested(depth):
    opening = '%r{} = "stablehlo.case"(%i) ({{\n'
    closing = (
        "stablehlo.return %r{} : tensor<i32>\n"
        "}}, {{stablehlo.return %i : tensor<i32>}}) : (tensor<i32>) -> tensor<i32>\n"
    )
    return (
        "func.func @main(%i: tensor<i32>) -> tensor<i32> {\n"
        + "".join(opening.format(n) for n in range(depth))
        + f"%r{depth} = stablehlo.abs %i : tensor<i32>\n"
        + "".join(closing.format(n) for n in range(depth, 0, -1))
        + "return %r0 : tensor<i32>\n}"
    )


def test_a_thousand_regions_are_optimised_written_and_read(program):
    program.write_text(nested(1000))
    done = command(program, "-p", "optimize", "--stats", "-o", "a.mlirbc")
    assert done.returncode == 0, done.stderr[-500:]
    assert command("a.mlirbc").stdout.count("stablehlo.case") == 1000


def test_deeper_regions_are_refused(cli, program):
    program.write_text("module {" * 1500 + "}" * 1500)
    with new_context():
        Path("a.mlirbc").write_bytes(to_bytecode(ir.Module.parse(program.read_text())))
    for path in (program, "a.mlirbc"):
        code, _, err = cli(path)
        assert code == 1
        assert "regions nest more than 1024 deep" in err


@pytest.mark.skipif(sys.platform != "linux", reason="the limits are Linux's")
@pytest.mark.parametrize(
    ("reader", "problem"),
    [("bytearray(1 << 33)", "too much memory"), ("sum(range(1 << 60))", "may be damaged")],
)
def test_reader_that_runs_away_is_stopped(program, reader, problem):
    code = (
        "from hlo_opt.ir import reading; reading.limits.SECONDS = 1\n"
        f"reading._parse = lambda *source: {reader}"
    )
    done = command(program, code=code)
    assert done.returncode == 1
    assert problem in done.stderr


def test_mutations():
    script = Path(__file__).parents[2] / "bench" / "mutations.py"
    done = subprocess.run([sys.executable, script, "150"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
