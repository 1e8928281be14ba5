"""Text, bytecode and VHLO, sound and damaged."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hlo_opt.ir.bindings import hlo

EXPORT = """
import jax
from jax.sharding import Mesh, NamedSharding, PartitionSpec as P

mesh = Mesh(jax.devices("cpu"), ("x",))
total = jax.shard_map(lambda x: jax.lax.psum(x, "x"), mesh=mesh, in_specs=P("x"), out_specs=P())
model = jax.jit(total, in_shardings=NamedSharding(mesh, P("x")))
exported = jax.export.export(model)(jax.ShapeDtypeStruct((4,), "float32"))
with open("model.mlirbc", "wb") as file:
    file.write(exported.mlir_module_serialized)
"""
USE = """
from hlo_opt.ir.bindings import new_context
from hlo_opt.pipeline.steps import resolve

resolve("inline,cse")
with new_context():
    pass
"""


@pytest.fixture
def artifact(program):
    return hlo.serialize_portable_artifact_str(program.read_text(), "1.0.0")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_encodings_and_line_ends(cli, program, encoding):
    expected = cli(program)
    program.write_text(f"// café\n{program.read_text()}", encoding, newline="\r\n")
    assert cli(program) == expected


def test_string_that_is_not_utf8_is_refused(cli, program):
    program.write_text('module attributes {a.b = "café"} {}', "latin-1")
    code, _, err = cli(program)
    assert code == 1
    assert err.startswith("in.mlir:1:30: error: this string is not UTF-8")


def test_empty_input_is_an_error(cli, program):
    program.write_text("\n")
    assert cli(program) == (1, "", "in.mlir: error: the input is empty\n")


def test_tabs_and_no_final_newline(cli, program):
    expected = cli(program)
    program.write_text(program.read_text().replace(" ", "\t").rstrip())
    assert cli(program) == expected


def test_empty_parts_and_comments_alone_are_no_error(cli, program):
    program.write_text("// a comment\n")
    assert cli(program).code == 0
    program.write_text("// -----\n\n// -----\n")
    assert cli(program, "--split-input-file").code == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x08\x08\x12\x07pytorch\x1a\x032.1", "an ONNX model"),
        (b"\x1c\0\0\0TFL3\x14\0", "a TFLite model"),
        (b"\x08\x01\x12\x95\x02\n\x07", "a TensorFlow SavedModel"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"),
        (b"PK\x03\x04\x14\0", "a ZIP archive"),
        (b"\x1f\x8b\x08\0", "a compressed file"),
        (bytes(100), "neither text nor"),
        (b"ML\xefR\x7fMLIR99\0", "comes from a newer MLIR"),
        ("module\u00a0{}", "1:7: error: unexpected character U+00A0 NO-BREAK SPACE"),
        ("module attributes {a.b = \u201cx\u201d} {}", "1:26: error: unexpected character U+201C"),
        ("%0 = stablehlo.constant dense<[...]> : tensor<9xf32>", "leaves out the values"),
        ("ENTRY e {\n ROOT c = f32[99] constant({...})\n}", "2:29: error: this dump leaves out"),
        ("ENTRY e {\n ROOT c = f32[] foo()\n}", "2:17: error: cannot read this HLO"),
        ("HloModule m, entry_computation_layout={()->f32[]}\nf { c = f32[] constant(1) }", "trunc"),
        ("%0 = stablehlo.custom_call @f() : tensor<f32>", "ends with its function type"),
        ("%0 = stablehlo.custom_call @f()\n", "ends with its function type"),
        ("func.func @f() {\n  %0 = stablehlo.constant dense<[1,", "may be truncated"),
        ("func.func @f() {\n  return\n\n", "may be truncated"),
        ('func.func private @"\\FF"()', "a name is not UTF-8"),
        ("module {} loc(#loc1)", "the end of the file may be missing"),
    ],
)
def test_near_miss_names_its_cause(cli, program, content, cause):
    program.write_bytes(content if isinstance(content, bytes) else content.encode())
    code, _, err = cli(program)
    assert code == 1
    assert cause in err


def test_error_shows_the_source_line(cli, program):
    program.write_text(program.read_text().replace("negate %0", "negate %y"))
    assert cli(program) == (
        1,
        "",
        "in.mlir:3:25: error: use of undeclared SSA value name\n"
        "  %1 = stablehlo.negate %y : tensor<2xf32>\n"
        "                        ^\n",
    )


def test_excerpt_is_short_and_holds_no_control_codes(cli, program):
    program.write_text(f"{' ' * 10_000}? \x1b[2J{' ' * 10_000}")
    code, _, err = cli(program)
    assert code == 1
    assert len(err) < 1000
    assert "\\x1b[2J" in err


@pytest.mark.parametrize(
    "text",
    [
        "tosa.const",
        '"tosa.const"() : () -> ()',
        "func.func private @f(!tosa.shape<1>)",
        "module attributes {a.b = #tosa.mode<x>} {}",
    ],
)
def test_missing_dialect_is_named(cli, program, text):
    program.write_text(text)
    code, _, err = cli(program)
    assert code == 1
    assert "error: jaxlib has no 'tosa' dialect" in err


def test_quantized_types_parse(cli, program):
    program.write_text("func.func private @f(tensor<2x!quant.uniform<i8:f32, 0.5:1>>)")
    assert cli(program).code == 0


def test_nesting_that_would_overflow_the_parser_is_refused(cli, program):
    program.write_text(f"module attributes {{a.b = {'[' * 20_000}{']' * 20_000}}} {{}}")
    code, _, err = cli(program)
    assert code == 1
    assert "brackets nest more than" in err


def test_bytecode_invents_no_locations(cli, program):
    assert cli(program, "-o", "out.mlirbc").code == 0
    assert Path("out.mlirbc").read_bytes().startswith(b"ML\xefR")
    assert cli("out.mlirbc") == cli(program)
    cli(program, "--mlir-print-debuginfo", "-o", "out.mlirbc")
    assert "out.mlirbc" not in cli("out.mlirbc").out


def test_old_vhlo_becomes_stablehlo(cli, program, artifact):
    program.write_bytes(artifact)
    code, out, _ = cli(program)
    assert (code, out.count("stablehlo.negate"), out.count("vhlo")) == (0, 2, 0)


def test_truncated_bytecode(cli, program, artifact):
    for size in range(4, len(artifact), 20):
        program.write_bytes(artifact[:size])
        code, _, err = cli(program)
        assert code == 1
        assert err.startswith("in.mlir: error: cannot read this bytecode")


def test_artifact_from_the_future_says_what_it_needs(cli, program, artifact):
    program.write_bytes(artifact.replace(b"v1.0.0", b"v9.0.0").replace(b"negate_v1", b"negate_v9"))
    code, _, err = cli(program)
    assert code == 1
    assert "needs StableHLO 9.0.0" in err


@pytest.mark.parametrize("script", [USE + EXPORT, EXPORT + USE], ids=["jax-last", "jax-first"])
def test_sharded_export_made_in_a_process_shared_with_jax(cli, script):
    devices = {"JAX_NUM_CPU_DEVICES": "2", "JAX_PLATFORMS": "cpu"}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, env=os.environ | devices, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    code, out, err = cli("model.mlirbc", "--inline", "--cse")
    assert (code, err) == (0, "")
    for kept in ("sdy.manual_computation", "stablehlo.all_reduce", "#sdy.sharding<", "loc("):
        assert kept in out
    assert "vhlo" not in out
    assert cli("model.mlirbc", "-o", "again.vhlo") == (0, "", "")
    assert cli("again.vhlo") == cli("model.mlirbc")
