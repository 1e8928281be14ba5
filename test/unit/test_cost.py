"""The cost estimate, trip counts, and `--stats`."""

import json
import operator
import re
from dataclasses import asdict
from itertools import product

import jax
import jax.numpy as jnp
import pytest
from jax import lax
from jaxlib.mlir import ir

from hlo_opt import Graph, trip_count
from hlo_opt.cost.measure import measure
from hlo_opt.ir.bindings import new_context
from hlo_opt.pipeline.plugins import load_installed


def cost_of(text):
    load_installed()
    with new_context():
        module = ir.Module.parse(text)
        before, cost = str(module), measure(module)
        assert str(module) == before
    return cost


def lowered(function, *shapes):
    return jax.jit(function).lower(*(jax.ShapeDtypeStruct(s, jnp.float32) for s in shapes))


def conv(*window, **options):
    return lambda x, k: lax.conv_general_dilated(x, k, *window, **options)


AGAINST_XLA = {
    "dot": (lambda a, b: jnp.einsum("bij,bjk->bik", a, b), (3, 4, 5), (3, 5, 6)),
    "elementwise": (lambda a, b: jnp.maximum(a * b + a, b).T, (4, 5), (4, 5)),
    "reduce": (lambda a: a.sum(1), (4, 50, 3)),
    "pool": (lambda a: lax.reduce_window(a, -jnp.inf, lax.max, (2, 3), (2, 1), "VALID"), (8, 9)),
    "padded": (conv((2, 1), "SAME"), (2, 3, 9, 8), (4, 3, 3, 3)),
    "grouped": (conv((1,), "VALID", feature_group_count=2), (2, 4, 9), (6, 2, 3)),
    "dilated": (conv((2, 3), [(3, 1), (-1, 4)], (3, 2), (2, 1)), (1, 2, 7, 6), (3, 2, 3, 4)),
    "calls": (lambda a: (square := jax.jit(lambda x: x @ x))(square(a)), (6, 6)),
}


@pytest.mark.parametrize("name", AGAINST_XLA)
def test_flops_are_xlas(name):
    program = lowered(*AGAINST_XLA[name])
    cost = cost_of(program.as_text())
    assert (cost.flops, cost.uncounted) == (program.cost_analysis()["flops"], {})


def test_every_trip_counts():
    def repeat(x):
        return lax.scan(lambda y, _: (y @ y, None), x, length=7)[0]

    cost = cost_of(lowered(repeat, (4, 4)).as_text())
    assert (cost.flops, cost.uncounted) == (7 * (128 + 1) + 8, {})


LOOP = """func.func @main() -> tensor<i4> {{
  %start = stablehlo.constant dense<{}> : tensor<i4>
  %step = stablehlo.constant dense<{}> : tensor<i4>
  %limit = stablehlo.constant dense<{}> : tensor<i4>
  %0 = stablehlo.while(%i = %start) : tensor<i4> cond {{
    %go = stablehlo.compare {}, {} : (tensor<i4>, tensor<i4>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  }} do {{
    %j = stablehlo.{} %i, %step : tensor<i4>
    stablehlo.return %j : tensor<i4>
  }}
  return %0 : tensor<i4>
}}"""


@pytest.mark.parametrize("direction", ["EQ", "NE", "LT", "LE", "GT", "GE"])
def test_trip_count_is_known_unless_the_counter_wraps(direction):
    test = getattr(operator, direction.lower())
    cases = product([-8, 0, 1, 7], [-3, -1, 1, 2], [-8, 0, 4, 7], [False, True], [1, -1])
    with new_context():
        for start, step, limit, swapped, sign in cases:
            i, trips = start, 0
            while -8 <= i <= 7 and (test(limit, i) if swapped else test(i, limit)):
                i, trips = i + sign * step, trips + 1
            operands = "%limit, %i" if swapped else "%i, %limit"
            op = "add" if sign > 0 else "subtract"
            text = LOOP.format(start, step, limit, direction, operands, op)
            graph = Graph(ir.Module.parse(text))
            loop = graph.functions[0].regions[0].results[0]
            assert trip_count(loop) == (trips if -8 <= i <= 7 else None), text


def test_says_what_it_cannot_count():
    cost = cost_of(
        LOOP.format(0, 0, 1, "LT", "%i, %limit", "add")
        + """func.func @other(%x: tensor<?xf32>, %y: tensor<2xf32>) {
          %0 = stablehlo.negate %x : tensor<?xf32>
          %1 = stablehlo.custom_call @mystery(%y) : (tensor<2xf32>) -> tensor<2xf32>
          call @other(%0, %1) : (tensor<?xf32>, tensor<2xf32>) -> ()
          return
        }"""
    )
    assert json.loads(json.dumps(asdict(cost)))["uncounted"] == {
        "FLOPs of @mystery": 1,
        "loop with unknown trips (taken as one)": 1,
        "op on dynamic shapes": 1,
        "recursive call of @other": 1,
    }


def test_custom_call_costs_its_lowering_and_a_malformed_one_is_named():
    cost = cost_of("""func.func @main(%x: tensor<2x8xf32>, %w: tensor<8xf32>) -> tensor<2x8xf32> {
      %0 = stablehlo.custom_call @mhlo.topk(%x) : (tensor<2x8xf32>) -> tensor<2x8xf32>
      %1 = stablehlo.custom_call @layer_norm(%0, %w, %w) {epsilon = 1.0e-5 : f32}
        : (tensor<2x8xf32>, tensor<8xf32>, tensor<8xf32>) -> tensor<2x8xf32>
      return %1 : tensor<2x8xf32>
    }""")
    assert 5 * 16 <= cost.flops <= 10 * 16
    assert (cost.ops, cost.uncounted) == ({"stablehlo.custom_call": 2}, {"FLOPs of @mhlo.topk": 1})


def test_ops_of_a_callee_count_for_each_call():
    def calling(name, *callees):
        calls = "".join(f"call @{callee}(%x) : (tensor<f32>) -> ()\n" for callee in callees)
        op = f"%0 = stablehlo.{name} %x : tensor<f32>"
        return f"func.func private @{name}(%x: tensor<f32>) {{ {op}\n{calls} return }}\n"

    cost = cost_of(
        calling("abs", "sine", "sine", "cosine").replace("private ", "")
        + calling("sine", "cosine", "cosine", "cosine")
        + calling("cosine", "cosine")
        + calling("negate")
    )
    ops = {name.partition(".")[2]: count for name, count in cost.ops.items()}
    assert ops == {"abs": 1, "sine": 2, "cosine": 7, "negate": 1, "call": 3 + 2 * 3 + 7}


def test_constants_count_as_stored():
    cost = cost_of("""func.func @main() {
      %0 = stablehlo.constant dense<1.0> : tensor<1000xf32>
      %1 = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi16>
      %2 = stablehlo.constant dense<(1.0, 2.0)> : tensor<1000xcomplex<f32>>
      %3 = stablehlo.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
      return
    }""")
    assert (cost.constant_bytes, cost.bytes_written) == (4 + 6 + 8 + 16, 0)


def test_stats_is_a_plain_table_on_standard_error(cli, program):
    code, out, err = cli(program, "--optimize", "--stats")
    assert (code, out) == (0, cli(program, "--optimize").out)
    assert [re.split(r"  +", line.strip()) for line in err.splitlines()] == [
        ["in.mlir", "before", "after", "change"],
        ["ops", "2", "0", "-100.0%"],
        ["negate", "2", "0", "-100.0%"],
        ["estimated FLOPs", "4", "0", "-100.0%"],
        ["bytes written", "16", "0", "-100.0%"],
        ["bytes of constants", "0", "0", "="],
    ]
