"""What patterns match, and what they must not."""

import pytest
from test_engine import V, branch, function, local, rewrite
from test_ops import accuracy, built, f

from hlo_opt import UsageError, ops
from hlo_opt.patterns import (
    ANY,
    C,
    X,
    Y,
    any_of,
    either,
    elements,
    near,
    once,
    optional,
    splat,
    through_views,
)

QUANTIZED = "tensor<2x!quant.uniform<i8:f32, 0.5>>"


def matches(pattern, text, **options):
    seen = []
    rewrite(text, local(pattern, lambda root: seen.append(root), **options))
    return bool(seen)


def with_constant(value, op="add %x, %c", type=V):
    body = f"%c = stablehlo.constant dense<{value}> : {type}\n%r = stablehlo.{op} : {type}"
    return function(body, type, f"%x: {type}")


def test_only_commutative_ops_match_in_both_orders():
    assert matches(X + 1.0, with_constant(1.0, "add %c, %x"))
    assert matches(X - 1.0, with_constant(1.0, "subtract %x, %c"))
    assert not matches(X - 1.0, with_constant(1.0, "subtract %c, %x"))


@pytest.mark.parametrize("inner", ["%x, %y", "%y, %x"])
@pytest.mark.parametrize("outer", ["%m, %x", "%x, %m", "%m, %y"])
def test_nested_commutation_tries_every_order(inner, outer):
    text = function(f"%m = stablehlo.multiply {inner} : V\n%r = stablehlo.add {outer} : V")
    assert matches(X * Y + X, text)


def test_a_repeated_variable_needs_the_same_value():
    assert matches(X - X, function("%r = stablehlo.subtract %x, %x : V"))
    assert not matches(X - X, function("%r = stablehlo.subtract %x, %y : V"))


@pytest.mark.parametrize(("other", "same"), [("0.0", True), ("-0.0", False)])
@pytest.mark.parametrize("wrap", [splat, elements])
def test_repeated_constants_are_compared_by_bits(wrap, other, same):
    text = function(f"""%a = stablehlo.constant dense<0.0> : V
        %b = stablehlo.constant dense<{other}> : V
        %r = stablehlo.subtract %a, %b : V""")
    assert matches(wrap(C) - wrap(C), text) == same


def test_once_needs_one_user_in_the_same_region():
    pattern, negate = ops.abs_(once(-X)), "%n = stablehlo.negate %x : V\n"
    assert matches(pattern, function(negate + "%r = stablehlo.abs %n : V"))
    shared = "%a = stablehlo.abs %n : V\n%r = stablehlo.add %a, %n : V"
    assert not matches(pattern, function(negate + shared))
    assert not matches(pattern, function(negate + branch("%t = stablehlo.abs %n : V")))


@pytest.mark.parametrize(
    ("number", "value", "dtype", "expected"),
    [
        (0.0, "0.0", "f32", True),
        (0.0, "-0.0", "f32", False),
        (-0.0, "0.0", "bf16", False),
        (-0.0, "-0.0", "bf16", True),
        (-0.0, "0", "i32", True),
        (-1, "-1", "i4", True),
        (-1, "255", "ui8", False),
        (1, "[1.0, 2.0]", "f32", False),
        (1, "1.0000001", "f32", False),
        (0, "(0.0, 0.0)", "complex<f32>", False),
    ],
)
def test_a_number_matches_exactly(number, value, dtype, expected):
    assert matches(X + number, with_constant(value, type=f"tensor<2x{dtype}>")) == expected


def test_a_splat_is_seen_through_a_broadcast():
    text = function("""%c = stablehlo.constant dense<2.0> : tensor<f32>
        %b = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<f32>) -> V
        %r = stablehlo.add %x, %b : V""")
    assert matches(X + 2.0, text)
    assert not matches(X + elements(C), text)


def test_an_omitted_optional_attribute_matches_only_its_default():
    text = function(
        "%r = stablehlo.compare LT, %x, %y, TOTALORDER : (V, V) -> tensor<2xi1>", "tensor<2xi1>"
    )
    assert not matches(ops.compare(X, Y, "LT"), text)
    assert matches(ops.compare(X, Y, "LT"), text.replace(", TOTALORDER", ""))
    assert matches(ops.compare(X, Y, "LT", ANY), text)
    assert not matches(ops.compare(X, Y, "GT", ANY), text)


def test_an_omitted_raw_attribute_does_not_match_one_that_is_present():
    text = built(lambda x: ops.exponential(f(2), accuracy()))
    assert not matches(ops.exponential(X), text)
    assert matches(ops.exponential(X, ANY), text)


@pytest.mark.parametrize(
    ("type", "option"),
    [
        ("tensor<?xf32>", "dynamic"),
        (QUANTIZED, "quantized"),
        ("tensor<?xf32, #stablehlo.bounds<4>>", "opaque"),
    ],
)
def test_unusual_types_match_only_when_asked_for(type, option):
    text = function(f"%r = stablehlo.negate %x : {type}", type, f"%x: {type}")
    assert not matches(-X, text)
    for asked in ("dynamic", "quantized", "opaque"):
        assert matches(-X, text, **{asked: True}) == (asked == option)


def test_any_of_needs_as_many_operands_as_it_names():
    text = function("%r = stablehlo.negate %x : V")
    assert matches(any_of(ops.negate, ops.add)(X), text)
    assert not matches(any_of(ops.negate, ops.add)(X, Y), text)


def test_a_malformed_rule_is_refused_where_it_is_defined():
    with pytest.raises(UsageError, match="no variable Y"):
        local(-X, lambda y: y)
    with pytest.raises(UsageError, match="must be an op"):
        local(X, lambda x: x)


def bindings(pattern, text):
    """The op that X is bound to, and that of Y, in each way that the pattern matches."""
    seen = []
    rewrite(text, local(pattern, lambda x, y: seen.append((x.op, y and y.op))))
    return {tuple(op and op.removeprefix("stablehlo.") for op in pair) for pair in seen}


def test_a_long_commutative_pattern_matches_in_any_order():
    """Written out, this polynomial of degree 12 would have 2**24 orders."""
    pattern, lines = X, ["%p0 = stablehlo.sine %x : V"]
    for n in range(1, 13):
        pattern = pattern * X + float(n)
        lines += [
            f"%c{n} = stablehlo.constant dense<{n}.0> : V",
            f"%m{n} = stablehlo.multiply {', '.join([f'%p{n - 1}', '%p0'][:: (-1) ** n])} : V",
            f"%p{n} = stablehlo.add {', '.join([f'%m{n}', f'%c{n}'][:: (-1) ** (n // 2)])} : V",
        ]
    text = function("\n".join(lines).replace("%p12", "%r"))
    assert matches(pattern, text)
    assert not matches(pattern, text.replace("dense<3.0>", "dense<3.5>"))


def test_either_goes_back_when_a_later_part_fails():
    text = function("%a = stablehlo.sine %x : V\n%b = stablehlo.abs %a : V\n"
                    "%r = stablehlo.subtract %b, %a : V")  # fmt: skip
    assert bindings(either(Y(X), ops.abs_(X)) - X, text) == {("sine", None)}
    assert not matches(either(ops.tanh(X), ops.negate(X)) - X, text)


def test_an_optional_op_may_be_missing():
    pattern = ops.tanh(optional(ops.subtract(X(ops.sine(ANY)), Y)))
    sine = "%s = stablehlo.sine %x : V\n"
    assert bindings(pattern, function(sine + "%r = stablehlo.tanh %s : V")) == {("sine", None)}
    text = function(sine + "%d = stablehlo.subtract %s, %y : V\n%r = stablehlo.tanh %d : V")
    assert bindings(pattern, text) == {("sine", "argument")}
    assert not matches(pattern, text.replace("subtract", "add"))
    assert matches(ops.tanh(optional(ops.subtract)(ops.sine(X))), text)


def test_through_views_sees_past_reshapes_broadcasts_and_converts():
    text = function(
        """%s = stablehlo.sine %x : tensor<1x1xf16>
        %a = stablehlo.reshape %s : (tensor<1x1xf16>) -> tensor<f16>
        %b = stablehlo.convert %a : (tensor<f16>) -> tensor<f32>
        %c = stablehlo.broadcast_in_dim %b, dims = [] : (tensor<f32>) -> V
        %r = stablehlo.tanh %c : V""",
        arguments="%x: tensor<1x1xf16>",
    )
    pattern = ops.tanh(through_views(ops.sine(X)))
    assert matches(pattern, text)
    assert not matches(pattern, text.replace("stablehlo.sine", "stablehlo.cosine"))
    assert not matches(ops.tanh(ops.sine(X)), text)


@pytest.mark.parametrize(
    ("dtype", "same", "next"),
    [
        ("bf16", 0.796875, 0.80078125),
        ("f16", 0.7978515625, 0.79833984375),
        ("f32", 0.797884583, 0.797884643),
        ("f64", 0.7978845608028654, 0.79788465),
    ],
)
def test_near_is_the_number_as_each_type_rounds_it(dtype, same, next):
    type = f"tensor<2x{dtype}>"
    assert matches(X + near(0.7978846), with_constant(same, type=type))
    assert not matches(X + near(0.7978846), with_constant(next, type=type))


def test_near_matches_no_integer_and_no_number_that_the_type_loses():
    assert not matches(X + near(1.0), with_constant(1, type="tensor<2xi32>"))
    assert not matches(X + near(1e-12), with_constant(0.0, type="tensor<2xf16>"))
    assert not matches(X + near(1e12), with_constant("0x7C00", type="tensor<2xf16>"))
