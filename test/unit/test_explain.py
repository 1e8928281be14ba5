"""What --explain says of the mistakes that a new author makes."""

from pathlib import Path

RULES = """\
from hlo_opt import rule
from hlo_opt.ops import compare, negate
from hlo_opt.patterns import X, Y

@rule(compare(X, Y, "GT"))
def flip(x, y):
    return compare(y, x, "LT")

@rule(negate(negate(X)), joins="mine")
def cancel(x):
    return x
"""


def test_attribute_that_the_pattern_leaves_out(cli, program):
    Path("mine.py").write_text(RULES)
    program.write_text("""
        func.func @main(%x: tensor<i8>, %y: tensor<i8>) -> tensor<i1> {
          %0 = stablehlo.compare LT, %x, %y, SIGNED : (tensor<i8>, tensor<i8>) -> tensor<i1>
          return %0 : tensor<i1>
        }""")
    err = cli(program, "--load-plugin=mine.py", "--simplify", "--explain=flip").err
    assert "comparison_direction is 'LT', not 'GT'" in err
    assert "compare_type is SIGNED, but the pattern leaves it out; give ANY or a variable" in err


def test_group_that_is_no_pass(cli, program):
    Path("mine.py").write_text(RULES)
    err = cli(program, "--load-plugin=mine.py", "--explain=cancel").err
    assert "rule 'cancel' fired 0 times\n" in err
    assert "no pass of this pipeline runs it\n" in err


def test_op_that_the_pass_does_not_allow(cli, program):
    Path("mine.py").write_text(
        RULES + "\n@rule(X - Y)\ndef by_negating(x, y):\n    return x + negate(y)\n"
    )
    program.write_text("""
        func.func @main(%x: tensor<?xf32>, %y: tensor<i32>) -> tensor<i32> {
          %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
          %1 = stablehlo.subtract %y, %0 : tensor<i32>
          return %1 : tensor<i32>
        }""")
    err = cli(program, "--load-plugin=mine.py", "--optimize", "--explain=by-negating").err
    assert "stablehlo.negate that it would make. That op would hide a dynamic size" in err
    assert "target" not in err
