"""Each preferred form keeps the values of seeded ops, on the interpreter and on the compilers."""

import random
from pathlib import Path

import numpy as np
import pytest
from commands import write
from differential import AGREES
from running import run

from hlo_opt import ConvDimensions, DotDimensions, Target, element_type, optimize, tensor
from hlo_opt import ops as o
from hlo_opt.ir.bindings import new_context
from hlo_opt.rewrite.node import region
from hlo_opt.rewrite.writeback import to_module
from hlo_opt.support.registry import registry


def shuffled(draw, extents):
    """A shape with these extents in any order, and where each of them went."""
    places = draw.sample(range(len(extents)), len(extents))
    return [extents[places.index(d)] for d in range(len(extents))], places


def weight(draw, shape, dtype):
    return o.constant(np.random.default_rng(draw.getrandbits(32)).integers(-4, 5, shape), dtype)


def dot(draw, dtype):
    batch, rows, depth = ([draw.randint(1, 3) for _ in range(draw.randint(0, 2))] for _ in "bmk")
    columns = draw.choice([[64], [62], [4, 16], [1, 96], [3]])
    (x, xs), (w, ws) = shuffled(draw, batch + depth + rows), shuffled(draw, batch + depth + columns)
    b, k, order = len(batch), len(batch + depth), draw.choice([1, -1])
    dims = DotDimensions(*[xs[:b], ws[:b]][::order], *[xs[b:k], ws[b:k]][::order])

    def build(x, given=None):
        return o.dot_general(*[x, given or weight(draw, w, dtype)][::order], dtype, dims)

    return [x, w][: draw.choice([1, 1, 2])], build


def convolution(draw, dtype):
    n, kind = draw.choice([1, 2, 2, 3]), draw.choice(["plain", "patch", "depthwise", "transposed"])
    groups = draw.choice([2, 3] if kind == "depthwise" else [1, 1, 2])
    depth, features = 1 if kind == "depthwise" else draw.randint(2, 3), groups * draw.randint(1, 2)
    sizes, strides, gaps = ([draw.randint(1, most) for _ in range(n)] for most in (5 - n, 3, 2))
    holes = [1] * n
    if kind == "patch":
        strides, gaps = [size if size > 1 else draw.randint(1, 3) for size in sizes], holes
    if kind == "transposed":
        holes, strides, gaps = [draw.randint(min(size, 2), size) for size in sizes], holes, holes
    pads = [(draw.randint(0, 3), draw.randint(0, 2)) for _ in range(n)]
    extents = [(size - 1) * gap + draw.randint(1, 3) for size, gap in zip(sizes, gaps, strict=True)]
    x, xs = shuffled(draw, [draw.randint(1, 2), groups * depth, *extents])
    (w, ws), ys = shuffled(draw, [depth, features, *sizes]), draw.sample(range(n + 2), n + 2)
    dims = ConvDimensions(*(part for d in (xs, ws, ys) for part in (d[0], d[1], d[2:])))

    def build(x):
        kernel = weight(draw, w, dtype)
        return o.convolution(x, kernel, dtype, dims, strides, pads, holes, gaps, None, groups)

    return [x], build


def reduction(draw, dtype):
    combine, init = draw.choice([(o.add, 0), (o.maximum, dtype.limits[0])])
    if draw.random() < 0.4:
        shape = [2] * draw.randint(0, 2) + [draw.choice([32, 35, 63, 64])]
        return [shape], lambda x: o.reduce_with(combine, x, init, [x.rank - 1])
    sizes, strides, gaps = ([draw.randint(1, most) for _ in range(3)] for most in (3, 2, 2))
    pads = [(draw.randint(0, 1), draw.randint(0, 2)) for _ in range(3)]

    def build(x):
        body = o.combiner(combine, dtype)
        return o.reduce_window(
            [x], [o.constant(init, dtype)], body, sizes, strides, None, gaps, pads
        )

    return [[5, 6, 5]], build


FAMILIES = {"dot-forms": dot, "convolution-forms": convolution, "reduction-kernels": reduction}
FORMS = [
    "channels-last", "convolution-as-dot", "depthwise-as-multiplies", "fused-panels-of-16",
    "fused-panels-of-32", "fused-panels-of-8", "pool-as-shifts", "reduce-in-lanes",
    "swap-dot-operands", "transposed-convolution-by-phase", "weight-as-kn", "weight-as-nk",
    "weight-first", "weight-in-panels",
]  # fmt: skip


def always(form, target="default"):
    """A target that takes one form wherever it fits."""
    path = f"{form}.toml"
    write(
        path, f'version = 1\nextends = "{target}"\nprefers = ["!*", "{form}"]\ncosts.{form} = {{}}'
    )
    return f"{{target={path}}}"


def programs(form, types):
    """For each type, a program that the form applies to, with its arguments' shapes."""
    draw, pipeline = random.Random(form), f"choose-forms{always(form)}"
    for dtype in types:
        while True:
            with new_context():
                shapes, build = FAMILIES[registry().rules[form].family](draw, element_type(dtype))
                body = region([tensor(shape, element_type(dtype)) for shape in shapes], build)
                body.nodes[-1].op = "func.return"
                module = to_module(body)
                text = f"{module.body.operations[0]}\n"
            if form in (result := optimize(text, pipeline)).report.firings:
                yield text, result.text, shapes
                break


def test_every_preference_is_listed():
    """The last is only for narrow floats, so `test_precision.py` gives it to the compiler."""
    assert sorted(registry().preferences) == [*FORMS, "widen-operands"]


@pytest.mark.parametrize("form", FORMS)
def test_integers_come_out_exactly(form, program):
    random_ = np.random.default_rng(0)
    for before, after, shapes in programs(form, ["i32"] * 12):
        inputs = [random_.integers(-9, 9, shape, np.int32) for shape in shapes]
        np.testing.assert_array_equal(run(after, *inputs)[0], run(before, *inputs)[0], before)


@pytest.mark.parametrize("engine", ["xla", pytest.param("iree", marks=pytest.mark.iree)])
@pytest.mark.parametrize("form", FORMS)
def test_on_the_compiler(form, engine, judges, program):
    narrow = "f16" if form in ("pool-as-shifts", "reduce-in-lanes") else "bf16"
    texts = [text for text, _, _ in programs(form, ["f32", "f32", narrow, "i32"])]
    results = judges(engine).results(texts, f"precompile{always(form, engine)}")
    assert [(r, text) for r, text in zip(results, texts, strict=True) if r.outcome != AGREES] == []


@pytest.mark.parametrize("name", ["iree", "xla"])
def test_a_shipped_target_has_costs_for_each_choice(name):
    target = Target(name)
    forms = [p.rule for p in registry().preferences.values() if p.stage != "layout"]
    forms.remove(registry().rules["widen-operands"])  # It is no choice: it always pays.
    chosen = [rule for rule in forms if target.prefers[rule.name]]
    ops = {op.removeprefix("stablehlo.") for rule in chosen for op in rule.roots}
    assert {*ops, *(rule.name for rule in chosen)} <= {n for n, c in target.costs.items() if c}


def with_resource(values):
    blob = values.astype("<f4").tobytes().hex().upper()
    return f"""
func.func @main(%x: tensor<2x128xf32>) -> tensor<2x256xf32> {{
  %w = stablehlo.constant dense_resource<weight> : tensor<128x256xf32>
  %half = stablehlo.constant dense<0.5> : tensor<2x256xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
    : (tensor<2x128xf32>, tensor<128x256xf32>) -> tensor<2x256xf32>
  %z = stablehlo.multiply %y, %half : tensor<2x256xf32>
  return %z : tensor<2x256xf32>
}}
{{-# dialect_resources: {{builtin: {{weight: "0x04000000{blob}"}}}} #-}}"""


@pytest.mark.parametrize("fast_math", [False, True])
def test_a_packed_or_scaled_resource_is_a_resource(program, fast_math):
    w, x = (np.random.default_rng(0).integers(-4, 5, shape) for shape in ((128, 256), (2, 128)))
    text = optimize(
        with_resource(w), f"precompile{always('fused-panels-of-16')}", fast_math=fast_math
    ).text
    assert text.count("dense_resource<") == text.count('"0x') == 1
    assert "> : tensor<16x128x16xf32>" in text
    assert ("multiply" in text) != fast_math
    np.testing.assert_array_equal(run(text, x.astype("f4"))[0], x @ w / 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            'prefers = ["fused-panels-of-17"]',
            "matches no preference; did you mean 'fused-panels-of-16'",
        ),
        ("costs.dot_genral = { calls = 1 }", "did you mean 'dot_general'"),
        ("costs.dot_general = { calls = -1 }", "must be a table of nanoseconds"),
        ("costs.dot_general = { calls = nan }", "must be a table of nanoseconds"),
        ("costs.dot_general = 1", "must be a table of nanoseconds"),
        ("costs = []", "'costs' must be a table"),
        ('flags = "-O3"', "'flags' must be a list of strings"),
    ],
)
def test_mistakes_in_a_target_file(cli, program, line, message):
    Path("mine.toml").write_text(f"version = 1\n{line}")
    code, _, err = cli(program, "--precompile=target=mine.toml")
    assert (code, "mine.toml: " in err, message in err) == (2, True, True), err
