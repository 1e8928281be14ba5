"""Target files and their errors."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (b"", "a target file starts with `version = 1`"),
        (b"version = 2", "it has version 2, but this hlo-opt reads version 1"),
        (b"version = 1\nops = [", "mine.toml: Invalid value"),
        (b"version = 1\nform = []", "unknown key 'form'; did you mean 'forms'?"),
        (b"version = 1\nops = 'stablehlo.add'", "'ops' must be a list of strings"),
        (b"version = 1\nops = ['!stablehlo.revers']", "did you mean 'stablehlo.reverse'?"),
        (b"version = 1\nforms = ['!dot-algoritm']", "did you mean 'dot-algorithm'?"),
        (b"version = 1\nforms = ['!unsinged-*']", "'unsinged-*' matches no form"),
        (b"version = 1\nelement_types = ['!float64']", "unknown element type 'float64'"),
        (b"version = 1\nengine = 'ire'", "unknown engine 'ire'; did you mean 'iree'?"),
        (b"version = 1\nextends = 'ire'", "mine.toml: unknown target 'ire'; did you mean 'iree'?"),
        (b"version = 1\nextends = 'mine.toml'", "the target extends itself"),
    ],
)
def test_bad_file(cli, program, text, problem):
    Path("mine.toml").write_bytes(text)
    code, _, err = cli(program, "--pipeline=check-target{target=mine.toml}")
    assert code == 2
    assert problem in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_from_windows(cli, program, encoding):
    text = "version = 1\r\nops = ['!stablehlo.negate']\r\n"
    Path("mine.toml").write_bytes(text.encode(encoding))
    code, _, err = cli(program, "--pipeline=check-target{target=mine.toml}")
    assert code == 1
    assert "does not take stablehlo.negate (2 places)" in err


LOPSIDED = """
from hlo_opt import expansion, form
from hlo_opt.ops import add
from hlo_opt.patterns import X, Y

@form(add(X, Y))
def negated_addend(y):
    return y.op == "stablehlo.negate"

@expansion(negated_addend)
def subtract_instead(x, y):
    return x - y.operands[0]
"""


@pytest.mark.parametrize("operands", ["%t, %n", "%n, %t"])
def test_form_and_its_expansion_see_both_orders(cli, program, operands):
    Path("lopsided.py").write_text(LOPSIDED)
    Path("mine.toml").write_text("version = 1\nforms = ['!negated-addend']")
    program.write_text(f"""func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {{
      %t = stablehlo.tanh %x : tensor<f32>
      %n = stablehlo.negate %y : tensor<f32>
      %0 = stablehlo.add {operands} : tensor<f32>
      return %0 : tensor<f32>
    }}""")
    code, _, err = cli(program, "--load-plugin=lopsided.py", "--check-target=target=mine.toml")
    assert code == 1
    assert "form 'negated-addend'" in err
    code, out, err = cli(program, "--load-plugin=lopsided.py", "--expand=target=mine.toml")
    assert "stablehlo.subtract %0, %arg1" in out, err
