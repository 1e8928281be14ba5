"""Values are found as the user names them, and the check follows edits and finds wrong ones."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from commands import ROOT, write
from running import run

from hlo_opt import OptimizeError, ResultsDiffer, optimize, register_graph_pass

X = np.array([0.5, -1, 2, 3], np.float32)
PROGRAM = (ROOT / "test/passes/surgery.mlir").read_text()


def layers(x):
    for number in (1, 10):
        with jax.named_scope(f"layer_{number}"):
            x = jax.nn.relu(jnp.sin(x) * number)
    return x + 1


LOWERED = jax.jit(layers).lower(X)
FIRST = np.maximum(np.sin(X), 0)


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("layer_1", [FIRST]),
        ("layer_*", [FIRST, np.sin(FIRST) * 10]),
        ("layer_10/sin", [np.sin(FIRST)]),
        ("sine", [np.sin(X), np.sin(FIRST)]),
        ("maximum", [FIRST, np.sin(FIRST) * 10]),
        ("%0", [np.sin(X)]),
        ("%arg0", [X]),
    ],
)
@pytest.mark.parametrize("program", [LOWERED.as_text(debug_info=True), LOWERED], ids=["text", "ir"])
def test_names(program, name, wanted):
    result = optimize(program, f"optimize,add-results{{at={name}}}")
    np.testing.assert_allclose(run(result.text, X), [layers(X), *wanted], rtol=1e-5)


def test_slice_of_a_slice_with_its_arguments_in_order():
    pipeline = "extract{to=%made,%twice#1},extract{from=%z,%plus to=%made}"
    result = optimize(PROGRAM, pipeline, check_equivalence=True)
    np.testing.assert_array_equal(run(result.text, X, X + 1), [2 * (X + 1) * X])


@pytest.mark.parametrize(
    ("pipeline", "problem"),
    [
        ("add-results{at=%minuss}", "the input has no value %minuss; did you mean '%minus'?"),
        (
            "add-results{at=tan_h}",
            "has 'tan_h' as its kind or in its location; did you mean 'tanh'",
        ),
        ("extract{from=%y to=%made}", "the results of the slice do not depend on %y"),
        ("extract{to=%plus},add-results{at=%made}", "no value that @main still computes"),
        ("extract", "extract needs from=, to= or both"),
        ("keep-results{indices=3}", "@main has no result 3; it has 3"),
        ("keep-results{indices=1,1}", "each once"),
        ("keep-results{indices=0 function=double}", "there is no entry point @double"),
        ("rename-entry{to=double}", "there is already a function @double"),
    ],
)
def test_mistakes(pipeline, problem):
    with pytest.raises(OptimizeError) as raised:
        optimize(PROGRAM, pipeline)
    assert problem in str(raised.value)


def test_a_short_reduction_has_its_name_and_keeps_its_type():
    text = (ROOT / "test/passes/convert_precision.mlir").read_text()
    added = (f"add-results{{at=@{name}:%1 function={name}}}" for name in ("norm", "layer"))
    result = optimize(text, ",".join(["convert-precision{to=f16}", *added]))
    assert 'tensor<f32> {hlo_opt.name = "@norm:%1"}' in result.text
    assert 'tensor<2x2xf32> {hlo_opt.name = "@layer:%1"}' in result.text


def test_value_inside_a_loop():
    text = (ROOT / "test/passes/convert_precision.mlir").read_text()
    with pytest.raises(OptimizeError, match=r":\d+:\d+: @loop:%2 is inside a loop"):
        optimize(text, "add-results{at=@loop:%2 function=loop}")


WRONG = """
from hlo_opt import ValueName, ops, register_graph_pass

@register_graph_pass("drop-used", edits_signature=True)
def drop_used(graph):
    [main] = graph.entry_points
    graph.replace(main.body.arguments[1], main.body.arguments[0])
    graph.remove_arguments(main, [1])

@register_graph_pass("add-another", edits_signature=True)
def add_another(graph, at: ValueName):
    [main] = graph.entry_points
    graph.add_results(main, [main.body.results[0]], names=list(at.values(main)))

@register_graph_pass("negate")
def negate(graph):
    end = graph.entry_points[0].body.nodes[-1]
    graph.rebuild(end, [-x for x in end.operands])
"""


@pytest.mark.parametrize(
    ("pipeline", "culprit"),
    [
        ("optimize,drop-used", "a pass that edits the signature: drop-used"),
        ("add-another{at=%minus}", "a pass that edits the signature: add-another"),
        ("rename-entry{to=f},negate,keep-results{indices=1}", "pass 'negate'"),
    ],
)
def test_the_check_finds_a_wrong_edit(cli, pipeline, culprit):
    write("in.mlir", PROGRAM)
    write("wrong.py", WRONG)
    flags = "--load-plugin=wrong.py", "--check-equivalence"
    code, _, err = cli("in.mlir", "-p", pipeline, *flags, "--save-inputs=saved.npz")
    assert (code, f"the results first change in {culprit}" in err) == (3, True), err
    assert (
        cli("in.mlir", "-p", pipeline, *flags, "--inputs=saved.npz", "--save-inputs=again.npz").code
        == 3
    )


def test_an_undeclared_edit_is_a_difference():
    @register_graph_pass("lose-result")
    def lose_result(graph):
        graph.remove_results(graph.entry_points[0], [0])

    with pytest.raises(ResultsDiffer, match="became"):
        optimize(PROGRAM, "lose-result", check_equivalence=True)


def test_an_export_follows():
    exported = jax.export.export(jax.jit(lambda p, x: {"a": x * p["w"], "b": x + p["v"]}))
    exported = exported({"w": X, "v": X}, X)
    pipeline = "keep-results{indices=0},drop-unused-arguments"
    np.testing.assert_array_equal(optimize(exported, pipeline).call({"w": X, "v": X}, X), X * X)
    bound = optimize(exported, bind_weights={"w": X + 1, "v": X})
    np.testing.assert_array_equal(bound.call(X)["a"], X * (X + 1))
