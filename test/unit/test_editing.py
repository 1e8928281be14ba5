"""What a graph pass can do to values, types, signatures and functions."""

import numpy as np
import pytest
from running import run

from hlo_opt import (
    HloError,
    OptimizeError,
    Symbol,
    Syntax,
    build,
    element_type,
    optimize,
    region,
    register_graph_pass,
    tensor,
)
from hlo_opt import ops as o

F16, F32, F64 = map(element_type, ("f16", "f32", "f64"))
V = "tensor<2xf32>"
X, Y = np.float32([1.5, -2]), np.float32([3, 0.25])
CALLING = """
func.func @main(%x: V {a.b = 1 : i32}, %y: V) -> (V {jax.result_info = "out"}) {
  %0:2 = call @f(%x, %y) : (V, V) -> (V, V)
  %1:2 = call @f(%0#1, %x) : (V, V) -> (V, V)
  return %1#1 : V
}
func.func private @f(%a: V {c.d = "first"}, %b: V {c.d = "second"}) -> (V, V {e.f}) {
  %0 = stablehlo.sine %b : V
  %1 = stablehlo.add %a, %a : V
  return %0, %1 : V, V
}"""


def main(body, results=V, arguments="%x: V, %y: V"):
    return f"func.func @main({arguments}) -> ({results}) {{\n{body} : {results}\n}}"


DIAMOND = main("""%a = stablehlo.negate %x : V
  %b = stablehlo.abs %a : V
  %c = stablehlo.multiply %y, %y : V
  %d = stablehlo.subtract %a, %c : V
  %e = stablehlo.add %b, %d : V
  return %e""")


@pytest.fixture
def edited():
    """Runs a function of the graph, and of its functions by name, as a pass."""
    changes = []

    @register_graph_pass("edit")
    def edit(graph):
        changes.pop()(graph, {function.name: function for function in graph.functions})

    def apply(text, change):
        changes.append(change)
        return optimize(text.replace("V", V), "edit").text.replace(V, "V")

    return apply


def values(text, *inputs):
    return [x.tolist() for x in run(text.replace("V", V), *(inputs or (X, Y)))]


def only(graph, name):
    [node] = graph.nodes(f"stablehlo.{name}")
    return node


def test_users_are_in_order_and_follow_edits(edited):
    def change(graph, _):
        negate = only(graph, "negate")
        assert graph.users(negate) == [only(graph, "abs"), only(graph, "subtract")]
        graph.replace(only(graph, "abs"), negate * negate)
        assert [op.op for op in graph.users(negate)] == ["stablehlo.multiply", "stablehlo.subtract"]

    assert values(edited(DIAMOND, change)) == [(X * X + (-X - Y * Y)).tolist()]


def test_a_replacement_may_use_what_it_replaces(edited):
    def change(graph, functions):
        graph.replace(negate := only(graph, "negate"), negate + 1)
        graph.replace(y := functions["main"].body.arguments[1], y * 2)

    assert values(edited(DIAMOND, change)) == [(abs(1 - X) + (1 - X - 4 * Y * Y)).tolist()]


def test_a_function_that_builds_a_replacement_may_use_ops_built_before(edited):
    def change(graph, _):
        doubled = (negate := only(graph, "negate")) * 2
        graph.replace(negate, lambda: doubled + 1)

    assert values(edited(DIAMOND, change)) == [(abs(1 - 2 * X) + (1 - 2 * X - Y * Y)).tolist()]


def test_what_only_a_replaced_op_used_is_erased(edited):
    text = edited(DIAMOND, lambda graph, _: graph.replace(only(graph, "add"), only(graph, "abs")))
    assert text.count("stablehlo.") == 2


def test_a_refused_edit_changes_nothing(edited):
    def change(graph, functions):
        negate, abs_, subtract = (only(graph, name) for name in ("negate", "abs", "subtract"))
        for problem, edit in {
            "before its replacement is computed": lambda: graph.replace(negate, subtract),
            "cannot replace": lambda: graph.replace(negate, [abs_, abs_]),
            "still in use": lambda: graph.remove(negate),
            "argument 0 of @main is still": lambda: graph.remove_arguments(functions["main"], [0]),
            "both feed": lambda: graph.outline([negate, only(graph, "add")]),
            "not one of its arguments": lambda: graph.add_function("f", region([], lambda: -abs_)),
        }.items():
            with pytest.raises(ValueError, match=problem):
                edit()

    assert edited(DIAMOND, change) == edited(DIAMOND, lambda *_: None)


def test_removed_arguments_and_results_take_their_attributes_along(edited):
    def change(graph, functions):
        with pytest.raises(ValueError, match="uses a result"):
            graph.remove_results(functions["f"], [1])
        graph.remove_results(functions["f"], [0])
        graph.remove_arguments(functions["f"], [1])

    text = edited(CALLING, change)
    assert '@f(%arg0: V {c.d = "first"}) -> (V {e.f})' in text
    assert text.count("call @f(") == 2 and "sine" not in text
    assert values(text) == values(CALLING)


def test_added_arguments_and_results_reach_the_calls(edited):
    def change(graph, functions):
        f, outer = functions["f"], functions["main"]
        with pytest.raises(ValueError, match="must give each call"):
            graph.add_arguments(f, [tensor([2], F32)])
        [scale] = graph.add_arguments(outer, [tensor([2], F32)], [{"k.l": True}], ["scale"])
        [inner] = graph.add_arguments(f, [scale.type], passed=lambda call: [-scale])
        graph.add_results(f, [f.body.results[1] * inner])
        graph.add_results(outer, [graph.callers(f)[-1].results[2]], names=["scaled"])

    text = edited(CALLING, change)
    assert (
        '%arg0: V {a.b = 1 : i32}, %arg1: V, %arg2: V {hlo_opt.name = "scale", k.l = true' in text
    )
    assert '(V {jax.result_info = "out"}, V {hlo_opt.name = "scaled"})' in text
    assert values(text, X, Y, Y) == [(4 * X).tolist(), (4 * X * -Y).tolist()]


def test_a_donated_argument_follows_its_result(edited):
    arguments = "%x: V {tf.aliasing_output = 0 : i32}, %y: V {tf.aliasing_output = 1 : i32}"
    text = main("return %x, %y", "V, V", arguments)
    text = edited(text, lambda graph, functions: graph.remove_results(functions["main"], [0]))
    assert "(%arg0: V, %arg1: V {tf.aliasing_output = 0 : i32})" in text


def test_a_function_is_added_called_and_renamed(edited):
    def change(graph, functions):
        square = graph.add_function("f", region([tensor([2], F32)], lambda x: x * x))
        assert square.name != "f"
        graph.replace(total := only(graph, "add"), square(total))
        graph.rename(square, "square")

    text = edited(CALLING, change)
    assert "func.func private @square" in text and "call @square" in text
    assert values(text) == [((2 * (2 * X) ** 2) ** 2).tolist()]


def test_a_function_that_an_attribute_names_keeps_its_signature(edited):
    call = "%k = stablehlo.custom_call @k(%x) {called_computations = [@f]} : (V) -> V\nreturn %1#1"

    def change(graph, functions):
        with pytest.raises(ValueError, match="fixes its signature"):
            graph.remove_results(functions["f"], [0])

    edited(CALLING.replace("return %1#1", call), change)


@pytest.mark.parametrize("composite", [None, {"epsilon": np.float32(0.5), "mode": "fast"}])
def test_outlined_ops_keep_their_values(edited, composite):
    def change(graph, _):
        # The abs needs the negate before the subtract is computed, so it moves after the call.
        ops = [only(graph, "subtract"), only(graph, "negate")]
        call = graph.outline(ops, "my.part", composite)
        assert [x.op for x in call.operands] == ["argument", "stablehlo.multiply"]
        assert len(call.results) == 2

    text = edited(DIAMOND, change)
    assert values(text) == values(DIAMOND)
    assert text.index("stablehlo.negate") > text.index("private @my.part")
    assert ('epsilon = 5.000000e-01 : f32, mode = "fast"' in text) == bool(composite)


def test_outlining_keeps_the_order_of_effects(edited):
    call = "stablehlo.custom_call @{}(%x) {{has_side_effect = true}} : (V) -> ()\n".format

    def change(graph, _):
        a, b, c = graph.nodes("stablehlo.custom_call")
        with pytest.raises(ValueError, match="order of effects"):
            graph.outline([a, c])
        graph.outline([b, c])

    text = edited(main(call("a") + call("b") + call("c") + "return %x"), change)
    assert text.index("@a(") < text.index("call @outlined") < text.index("@b(") < text.index("@c(")


MODEL = """
func.func @main(%x: tensor<?x2xf32>, %p: tensor<i1>) -> (tensor<?xf32>, tensor<?x2xi32>) {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %no = stablehlo.constant dense<false> : tensor<i1>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (M, tensor<2x2xf32>) -> M
  %l:2 = stablehlo.while(%a = %d, %go = %p) : M, tensor<i1>
  cond { stablehlo.return %go : tensor<i1> } do {
    %twice = stablehlo.add %a, %a : M
    stablehlo.return %twice, %no : M, tensor<i1>
  }
  %t = stablehlo.tuple %l#0, %p : tuple<M, tensor<i1>>
  %g = stablehlo.get_tuple_element %t[0] : (tuple<M, tensor<i1>>) -> M
  %b = "stablehlo.if"(%p) ({ stablehlo.return %g : M }, { stablehlo.return %x : M })
    : (tensor<i1>) -> M
  %s = stablehlo.reduce(%b init: %zero) applies stablehlo.add across dimensions = [1]
    : (M, tensor<f32>) -> tensor<?xf32>
  %bits = stablehlo.bitcast_convert %x : (M) -> tensor<?x2xi32>
  return %s, %bits : tensor<?xf32>, tensor<?x2xi32>
}""".replace("M", "tensor<?x2xf32>")


@pytest.mark.parametrize("dtype", [F16, F32, F64], ids=str)
def test_shapes_and_element_types_follow_an_argument(edited, dtype):
    def change(graph, functions):
        graph.retype({functions["main"].body.arguments[0]: tensor([3, 2], dtype)})

    text = edited(MODEL, change)
    assert "?" not in text and f"-> (tensor<3x{dtype}>, tensor<3x2xi32>)" in text
    x, p = np.arange(6, dtype=np.float32).reshape(3, 2), np.array(True)
    assert values(text, x.astype(dtype.numpy), p) == values(MODEL, x, p)


def test_calls_follow_the_types_of_their_callee(edited):
    def change(graph, functions):
        graph.retype({functions["f"].body.arguments[0]: tensor([2], F64)})

    text = edited(CALLING, change)
    assert "(tensor<2xf64>, V) -> (V, tensor<2xf64>)" in text
    assert values(text) == values(CALLING)


def test_a_shape_that_cannot_follow_is_a_located_error(edited):
    text = main(
        "%r = stablehlo.negate %x : (tensor<?xf32>) -> V\nreturn %r", V, "%x: tensor<?xf32>"
    )

    def change(graph, functions):
        with pytest.raises(HloError, match="would give tensor<3xf32>") as caught:
            graph.retype({functions["main"].body.arguments[0]: tensor([3], F32)})
        raise caught.value

    with pytest.raises(OptimizeError, match=":2:"):
        edited(text, change)


@pytest.mark.parametrize(
    ("op", "attributes", "shape"),
    [
        ("all_gather", "all_gather_dim = 0 : i64", "8x6"),
        ("all_to_all", "split_dimension = 1, concat_dimension = 0, split_count = 2", "8x3"),
    ],
)
def test_shapes_follow_collectives(edited, op, attributes, shape):
    type, groups = "tensor<?x?xf32>", "replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>"
    body = f'%r = "stablehlo.{op}"(%x) {{{attributes}, {groups}}} : ({type}) -> {type}\nreturn %r'

    def change(graph, functions):
        graph.retype({functions["main"].body.arguments[0]: tensor([4, 6], F32)})

    assert f"-> tensor<{shape}xf32> {{" in edited(main(body, type, f"%x: {type}"), change)


ATTRIBUTES = """b = true, d = {n = [1 : i8, "s"]}, e = #stablehlo<precision HIGH>,
    f = 5.000000e-01 : f16, i = 3 : ui16, r = @main, s = "text", t = dense<[1, 2]> : tensor<2xi16>,
    v = array<i32: 4, 5>, z = dense<(1.000000e+00,2.000000e+00)> : tensor<complex<f32>>"""
CALL = main(f"%r = stablehlo.custom_call @k(%x) {{backend_config = {{{ATTRIBUTES}}}, "
            "api_version = 4 : i32} : (V) -> V\nreturn %r")  # fmt: skip


def test_attributes_are_python_values_and_keep_their_types(edited):
    def change(graph, _):
        call = only(graph, "custom_call")
        config = dict(call.attrs["backend_config"])
        assert call.attrs["call_target_name"] == "k" == call.attrs["call_target_name"].value
        assert isinstance(config["r"], Symbol) and isinstance(config["e"], Syntax)
        graph.rebuild(call, call.operands, backend_config=dict(config))
        assert (config.pop("t").tolist(), config.pop("z").item()) == ([1, 2], 1 + 2j)
        assert (config.pop("e"), config.pop("d")) == ("#stablehlo<precision HIGH>", {"n": (1, "s")})
        assert config == {"b": True, "f": 0.5, "i": 3, "r": "main", "s": "text", "v": (4, 5)}

    assert " ".join(ATTRIBUTES.split()) in edited(CALL, change)


def test_python_values_become_attributes(edited):
    def change(graph, _):
        call = only(graph, "custom_call")
        config = {"i": 1, "n": np.int32(2), "s": "x", "t": np.int8([3]), "d": {"f": 0.5}}
        graph.replace(
            call,
            build(
                call.op,
                [o.abs_(*call.operands)],
                call.type,
                {**call.attrs, "backend_config": config},
            ),
        )

    expected = 'd = {f = 5.000000e-01 : f64}, i = 1 : i64, n = 2 : i32, s = "x", t = dense<3> : '
    assert expected in edited(CALL, change)
