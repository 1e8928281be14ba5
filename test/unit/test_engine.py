"""The driver: what happens to a function between lifting it and writing it back."""

from collections import Counter

import pytest
from jaxlib.mlir import ir

from hlo_opt import (
    FastMath,
    Graph,
    HloError,
    Registry,
    build,
    lowering,
    ops,
    region,
    rule,
    tensor,
    walk,
)
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.types import element_type
from hlo_opt.patterns import ANY, BODY, BRANCHES, DIMS, INITS, XS, X, Y, any_of
from hlo_opt.rewrite.firing import Rewriting, RuleError

V = "tensor<2xf32>"


def local(pattern, function, kind=rule, **options):
    """A rule that leaves its name free for other tests."""
    with Registry():
        return kind(pattern, **options)(function)


def function(body, result=V, arguments=f"%x: {V}, %y: {V}, %p: tensor<i1>"):
    """A function that returns `%r`. In `body`, V stands for a vector type."""
    body = body.replace("V", V)
    return f"func.func @main({arguments}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"


def rewrite(text, *rules, run=None):
    """The rewritten program, once it has verified and its use counts have been recounted."""
    with new_context():
        module = ir.Module.parse(text)
        graph = Graph(module, run or Rewriting())
        graph.apply(rules)
        nodes = list(graph.nodes())
        uses = Counter(operand for node in nodes for operand in node.operands)
        for node in nodes:
            assert node.uses == sum(uses[result] for result in node.results)
            arguments = [argument for inner in node.regions for argument in inner.arguments]
            assert all(value.uses == uses[value] for value in (*node.results, *arguments))
        graph.write_back()
        module.operation.verify()
        assert [op.name for op in walk(module) if op.name != "func.func"][1:] == [
            node.op for node in nodes
        ]
        return str(module)


def names(text):
    with new_context():
        found = [op.name.partition(".")[2] for op in walk(ir.Module.parse(text))]
    return [name for name in found if name not in ("module", "func", "return")]


NEGATE = function("%r = stablehlo.negate %x : V")
CANCEL = local(ops.negate(-X), lambda x: x)
TAKE_TRUE = local(ops.if_(ANY), lambda root: root.regions[0]())


def branch(body, result="%t"):
    return f"""%r = "stablehlo.if"(%p) ({{ {body}
      stablehlo.return {result} : V }}, {{ stablehlo.return %y : V }}) : (tensor<i1>) -> V"""


def effect(name, result=""):
    call = f"stablehlo.custom_call @{name}(%x) {{has_side_effect = true}}"
    return f"{result} = {call} : (V) -> V\n" if result else f"{call} : (V) -> ()\n"


def test_a_rule_fires_in_a_region_and_sees_captured_values():
    text = function("%n = stablehlo.negate %x : V\n" + branch("%t = stablehlo.negate %n : V"))
    result = rewrite(text, CANCEL)
    assert names(result) == ["if"]
    assert "stablehlo.return %arg0" in result


def test_calling_a_region_inlines_it():
    body = "%t = stablehlo.add %n, %y : V"
    result = rewrite(function("%n = stablehlo.abs %x : V\n" + branch(body)), TAKE_TRUE)
    assert names(result) == ["abs", "add"]
    assert "stablehlo.add %0, %arg1" in result


def test_a_region_may_return_a_captured_value():
    assert "return %arg0" in rewrite(function(branch("", "%x")), TAKE_TRUE)


def test_new_regions_capture_new_values_and_are_rewritten_too():
    def to_branch(x):
        inner = -x
        arms = [region([], lambda: -inner), region([], lambda: ops.sine(inner))]
        return ops.case(ops.constant(0, element_type("i32")), arms)

    result = rewrite(function("%r = stablehlo.abs %x : V"), local(ops.abs_(X), to_branch), CANCEL)
    assert names(result) == ["negate", "constant", "case", "sine"]


def test_one_region_can_serve_two_ops():
    def twice(x):
        body = ops.combiner(ops.add, x.dtype)
        zero = ops.constant(0, x.dtype)
        return x * ops.reduce([x], [zero], [0], body) * ops.reduce([x], [zero], [0], body)

    assert names(rewrite(NEGATE, local(-X, twice))).count("add") == 2


PAIR = """
    %z = stablehlo.constant dense<0.0> : tensor<f32>
    %s:2 = stablehlo.reduce(%x init: %z), (%y init: %z) across dimensions = [0]
      : (V, V, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
      reducer(%a: tensor<f32>, %c: tensor<f32>) (%b: tensor<f32>, %d: tensor<f32>) {
        %e = stablehlo.add %a, %c : tensor<f32>
        %f = stablehlo.maximum %b, %d : tensor<f32>
        stablehlo.return %e, %f : tensor<f32>, tensor<f32>
      }
    %r = stablehlo.abs %s#1 : tensor<f32>"""


def test_each_result_is_replaced_and_unused_replacements_are_dropped():
    def split(xs):
        if len(xs) == 1:
            return None
        return [
            ops.reduce_with(ops.add, xs[0], 0, [0]),
            ops.reduce_with(ops.maximum, xs[1], 0, [0]),
        ]

    result = rewrite(function(PAIR, "tensor<f32>"), local(ops.reduce(XS, INITS, DIMS, BODY), split))
    assert names(result) == ["constant", "reduce", "maximum", "abs"]


def test_effects_keep_their_order_and_unused_pure_ops_go():
    body = effect("a") + branch(effect("b") + effect("c", "%t")) + "\n" + effect("d", "%u")
    result = rewrite(function("%dead = stablehlo.abs %x : V\n" + body), TAKE_TRUE)
    assert names(result) == ["custom_call"] * 4
    assert sorted("abcd", key=lambda name: result.index(f"@{name}(")) == list("abcd")


def test_an_unused_op_stays_for_an_effect_in_its_region():
    body = branch(effect("a", "%t")).replace("%r =", "%unused =") + "\n%r = stablehlo.abs %x : V"
    assert names(rewrite(function(body))) == ["if", "custom_call", "abs"]


@pytest.mark.parametrize(("keep", "left"), [(False, ["abs"]), (True, ["custom_call", "abs"])])
def test_an_op_without_results_can_be_replaced(keep, left):
    drop = local(any_of("stablehlo.custom_call")(), lambda root: root if keep else [])
    assert names(rewrite(function(effect("a") + "%r = stablehlo.abs %x : V"), drop)) == left


SHARDED = '{mhlo.sharding = "{replicated}"}'
TAGGED = '{mhlo.frontend_attributes = {k = "v"}}'


def test_a_lowering_gives_the_sharding_to_the_result_and_tags_to_every_op():
    lower = local(X - Y, lambda x, y: x + -y, lowering)
    result = rewrite(function(f"%r = stablehlo.subtract %x, %y {SHARDED} : V"), lower)
    assert result.count(SHARDED) == 1 and f"stablehlo.add %arg0, %0 {SHARDED}" in result
    assert (
        rewrite(function(f"%r = stablehlo.subtract %x, %y {TAGGED} : V"), lower).count(TAGGED) == 2
    )


def test_an_op_of_the_same_kind_inherits_annotations():
    text = function(f"%n = stablehlo.negate %x : V\n%r = stablehlo.abs %n {SHARDED} : V")
    assert f"stablehlo.abs %arg0 {SHARDED}" in rewrite(
        text, local(ops.abs_(-X), lambda x: ops.abs_(x))
    )


@pytest.mark.parametrize("annotation", [SHARDED, TAGGED, "{unknown}"])
@pytest.mark.parametrize("place", ["inner", "outer"])
def test_a_rule_that_would_lose_an_annotation_does_not_fire(annotation, place):
    inner, outer = (annotation, "") if place == "inner" else ("", annotation)
    text = function(f"%n = stablehlo.negate %x {inner} : V\n%r = stablehlo.negate %n {outer} : V")
    assert names(rewrite(text, CANCEL)) == ["negate", "negate"]


def test_annotations_in_a_region_survive_a_copy():
    assert SHARDED in rewrite(function(branch(f"%t = stablehlo.abs %x {SHARDED} : V")), TAKE_TRUE)


def test_an_op_built_in_vain_does_not_hide_a_lost_annotation():
    wasteful = local(-Y(-X), lambda x, y: (ops.abs_(y), x)[1])
    text = function(f"%n = stablehlo.negate %x {SHARDED} : V\n%r = stablehlo.negate %n : V")
    assert SHARDED in rewrite(text, wasteful)


def test_rules_that_loop_are_named():
    def there(x):
        return ops.abs_(x)

    def back(x):
        return -x

    with pytest.raises(RuleError, match="keep firing: 'back', 'there'"):
        rewrite(NEGATE, local(-X, there), local(ops.abs_(X), back))


def test_a_rule_that_grows_without_end_is_named():
    with pytest.raises(RuleError, match="keep firing"):
        rewrite(NEGATE, local(-X, lambda x: -ops.abs_(-x)))


@pytest.mark.parametrize(
    ("error", "seen"), [(ValueError("no"), RuleError), (HloError("no"), HloError)]
)
def test_a_rule_that_raises_leaves_the_module_whole(error, seen):
    def fail(x):
        raise error

    body = "%a = stablehlo.negate %x : V\n%b = stablehlo.negate %a : V\n%r = stablehlo.abs %b : V"
    with new_context():
        module = ir.Module.parse(function(body))
        before = str(module)
        with pytest.raises(seen):
            Graph(module).apply([CANCEL, local(ops.abs_(X), fail)])
        assert str(module) == before


def capture_root(root):
    arms = [region([], lambda: root)]
    return ops.case(ops.constant(0, element_type("i32")), arms)


@pytest.mark.parametrize(
    ("replacement", "message"),
    [
        (lambda x: ops.reshape(x, [1, 2]), r"replaced \[tensor<2xf32>\] by \[tensor<1x2xf32>\]"),
        (lambda x: [x, x], "replaced"),
        (lambda x: 0.0, "not a node"),
        (lambda root: ops.abs_(root), "from the op it replaces"),
        (capture_root, "from the op it replaces"),
        (lambda x: build("chlo.erf", [x], x.type, {"unknown": object()}), "cannot exist"),
    ],
)
def test_a_wrong_replacement_is_the_rule_s_fault(replacement, message):
    with pytest.raises(RuleError, match=message):
        rewrite(NEGATE, local(-X, replacement))


@pytest.mark.parametrize(("kind", "left"), [(rule, ["negate"]), (lowering, ["convert"])])
def test_users_keep_the_very_type_that_they_had(kind, left):
    text = function("%r = stablehlo.negate %x : (V) -> tensor<?xf32>", "tensor<?xf32>")
    assert names(rewrite(text, local(-X, lambda x: x, kind, dynamic=True))) == left


@pytest.mark.parametrize("limit", range(4))
def test_the_limit_stops_after_that_many_firings(limit):
    body = (
        "%a = stablehlo.negate %x : V\n%b = stablehlo.negate %a : V\n%r = stablehlo.negate %b : V"
    )
    run = Rewriting(limit=limit)
    result = rewrite(function(body), local(-X, lambda x: ops.abs_(x)), run=run)
    assert names(result) == ["abs"] * limit + ["negate"] * (3 - limit)
    assert run.fired == run.counts.total() == limit


@pytest.mark.parametrize("granted", [FastMath.EXACT, FastMath.NSZ, FastMath.NSZ | FastMath.NNAN])
def test_a_rule_needs_all_of_its_freedoms(granted):
    needs = FastMath.NSZ | FastMath.NNAN
    result = rewrite(NEGATE, local(-X, lambda x: x, needs=needs), run=Rewriting(granted))
    assert names(result) == ([] if granted == needs else ["negate"])


def test_a_rule_can_build_a_loop():
    def repeat(x):
        types = [tensor((), element_type("i32")), x.type]
        cond = region(types, lambda i, v: ops.compare(i, 3, "LT"))
        body = region(types, lambda i, v: [i + 1, v * x])
        return ops.while_([ops.constant(0, types[0].dtype), x], cond, body).results[1]

    first = local(ops.case(ANY, BRANCHES), lambda branches: branches[0]())
    text = function("""%i = stablehlo.constant dense<0> : tensor<i32>
      %r = "stablehlo.case"(%i) ({ %t = stablehlo.negate %x : V
        stablehlo.return %t : V }) : (tensor<i32>) -> V""")
    result = names(rewrite(text, local(-X, repeat), first))
    assert result == ["constant", "while", "constant", "compare", "constant", "add", "multiply"]
