"""Folded values have the bits that the reference interpreter computes."""

from itertools import product

import numpy as np
import pytest
from generator.builder import Builder
from generator.moves import advance
from generator.program import Program as Generated
from generator.properties import Pipeline, Tally, reproducer, smallest, violation
from jaxlib.mlir import ir

from hlo_opt import element_type
from hlo_opt.check.worker import Worker
from hlo_opt.ir.bindings import hlo, new_context
from hlo_opt.ir.constants import from_attribute, literal_of, to_attribute
from hlo_opt.ir.types import type_from_mlir
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import resolve

INTEGERS = [f"{sign}{bits}" for sign in ("i", "ui") for bits in (2, 4, 8, 16, 32, 64)]
FLOATS = ["f64", "f32", "f16", "bf16", "f8E4M3FN", "f8E5M2", "f8E4M3FNUZ", "f8E5M2FNUZ"]
FLOATS += ["f8E4M3B11FNUZ", "f8E4M3", "f8E3M4"]
TINY = ["f4E2M1FN", "f6E2M3FN", "f6E3M2FN", "f8E8M0FNU"]
COMPLEX = ["complex<f32>", "complex<f64>"]
TYPES = ["i1", *INTEGERS, *FLOATS, *TINY, *COMPLEX]

ANALYTIC = "cosine exponential exponential_minus_one log log_plus_one logistic rsqrt sine sqrt tanh"
UNARY = {
    "negate": [*INTEGERS, *FLOATS, *TINY[:-1], *COMPLEX],
    "abs sign": [*INTEGERS[:6], *FLOATS, *TINY],
    "not popcnt count_leading_zeros": INTEGERS,
    f"{ANALYTIC} tan cbrt": FLOATS,
    "ceil floor round_nearest_afz round_nearest_even": FLOATS[:-1],  # It gives NaN for f8E3M4.
    f"{ANALYTIC} tan sign": COMPLEX,
}
BINARY = {
    "maximum minimum": TYPES,
    "add multiply": ["i1"],
    "add subtract multiply divide": [*INTEGERS, *FLOATS, *TINY[:-1], *COMPLEX],
    "power remainder": [*INTEGERS, *FLOATS],
    "atan2": FLOATS,
    "and or xor": ["i1", *INTEGERS],
    "shift_left shift_right_logical shift_right_arithmetic": INTEGERS,
}
TRANSCENDENTAL = {*ANALYTIC.split(), "tan", "cbrt", "power", "atan2"}


@pytest.fixture(autouse=True)
def context():
    load_installed()
    with new_context(), ir.Location.unknown(), np.errstate(all="ignore"):
        yield


def samples(name):
    """Special values, and then seeded random ones."""
    dtype, rng = element_type(name), np.random.default_rng(0)
    if dtype.is_bool:
        return np.array([False, True])
    if name == "f8E8M0FNU":  # Powers of two alone; jaxlib 0.10.2 takes its NaN for infinity.
        return np.exp2([0.0, 1, -1, 5, -126, 127]).astype(dtype.numpy)
    if dtype.is_complex:
        parts = samples(dtype.real.name)
        special = np.stack([parts, rng.permutation(parts)], -1).view(dtype.numpy)[:, 0]
        return np.concatenate([special, rng.normal(size=16).view(complex).astype(dtype.numpy)])
    bits = rng.integers(0, 2**dtype.bits, 5, np.uint64).astype(f"u{dtype.numpy.itemsize}")
    if dtype.is_integer:
        low, high = dtype.limits
        numbers = [n for n in (0, 1, 2, 3, -1, -2, dtype.bits, low, high) if low <= n <= high]
    else:
        info = dtype.finfo
        numbers = [0.0, -0.0, 1, -1, 0.5, -2.5, 3, np.inf, -np.inf, np.nan, info.max]
        numbers += [info.smallest_subnormal, 1 + 2**-8 + 2**-30, *rng.normal(size=3)]
    return np.concatenate([np.array(numbers, dtype.numpy), bits.view(dtype.numpy)])


def module_of(cases, part=None):
    """A case is an op, its attributes, its result's element type, and (array, type) operands.

    Of a complex result, only the `part` is returned if one is given.
    """
    # No pass brings a form into a program that has none, such as a complex constant.
    lines, types = ["%form = stablehlo.constant dense<(0.0, 0.0)> : tensor<complex<f64>>"], []
    for number, (op, attributes, result, *operands) in enumerate(cases):
        literals = [to_attribute(np.asarray(x), element_type(name)) for x, name in operands]
        names = [f"%c{number}_{index}" for index in range(len(operands))]
        for name, (x, dtype) in zip(names, operands, strict=True):
            literal = f'dense<"0x{np.asarray(x).tobytes().hex()}"> : {spell(x, dtype)}'
            if dtype not in COMPLEX:
                literal = literals[names.index(name)]
            lines.append(f"{name} = stablehlo.constant {literal}")
        types.append(spell(operands[0][0], result))
        signature = f"({', '.join(spell(*operand) for operand in operands)}) -> {types[-1]}"
        call = f'"stablehlo.{op}"({", ".join(names)}) {{{attributes}}}'
        if part and result in COMPLEX:
            lines.append(f"%z{number} = {call} : {signature}")
            whole, types[-1] = types[-1], spell(operands[0][0], element_type(result).real)
            call, signature = f"stablehlo.{part} %z{number}", f"({whole}) -> {types[-1]}"
        lines.append(f"%r{number} = {call} : {signature}")
    if not part:  # The interpreter, which asks for a part, knows no custom call.
        lines.append("stablehlo.custom_call @keep(%form) : (tensor<complex<f64>>) -> ()")
    results, types = ", ".join(f"%r{n}" for n in range(len(cases))), ", ".join(types)
    body = "\n".join(lines)
    return ir.Module.parse(f"func.func @main() -> ({types}) {{{body}\nreturn {results} : {types}}}")


def spell(x, dtype):
    return f"tensor<{''.join(f'{n}x' for n in np.shape(x))}{dtype}>"


def fold(cases):
    """The value of each case, or None where it is left alone."""
    runner = Runner(module_of(cases))
    runner.run(resolve("fold"))
    *_, last = runner.module().body.operations[0].regions[0].blocks[0].operations
    sources = [(ir.OpResult(x).owner.operation, type_from_mlir(x.type)) for x in last.operands]
    return [
        np.array(literal_of(op).array) if op.name == "stablehlo.constant" else None
        for op, type in sources
    ]


def interpret(cases):
    """The bindings cannot hand out a complex result, so its parts are asked for in turn."""

    def run(chosen, part):
        results = hlo.eval_module(module_of(chosen, part), []) if chosen else []
        return [np.array(from_attribute(x, type_from_mlir(x.type))) for x in results]

    imaginary = iter(run([case for case in cases if case[2] in COMPLEX], "imag"))
    for case, x in zip(cases, run(cases, "real"), strict=True):
        if case[2] in COMPLEX:
            x = np.stack([x, next(imaginary)], -1).view(element_type(case[2]).numpy)[..., 0]
        yield x


def agree(got, wanted, is_from_library):
    if got.dtype.kind in "biu" or "int" in got.dtype.name:
        return got == wanted
    if is_from_library and got.dtype in (np.float64, np.complex64, np.complex128):
        # Nothing wider is at hand, so these show the last bits of two libraries.
        slack = 8 * np.finfo(got.dtype).eps * np.abs(wanted)
        return (np.abs(got - wanted) <= slack) | agree(got, wanted, False)
    if got.dtype.kind == "c":
        return agree(got.real, wanted.real, False) & agree(got.imag, wanted.imag, False)
    a, b = got.astype(np.float64), wanted.astype(np.float64)
    return (a == b) & (np.signbit(a) == np.signbit(b)) | np.isnan(a) & np.isnan(b)


def check(cases):
    """What does not fold whole is tried element by element. Some of each case must fold."""
    folded, pieces = [], []
    for case, value in zip(cases, fold(cases), strict=True):
        if value is None:
            picks = range(0, len(case[3][0]), 1 + len(case[3][0]) // 32)
            pieces += [(*case[:3], *((x[i], name) for x, name in case[3:])) for i in picks]
        else:
            folded.append((case, value))
    if pieces:
        folded += [pair for pair in zip(pieces, fold(pieces), strict=True) if pair[1] is not None]
    assert {case[:3] for case, _ in folded} == {case[:3] for case in cases}
    wrong = []
    for (case, got), wanted in zip(folded, interpret([case for case, _ in folded]), strict=True):
        # Complex division is the C++ library's, which differs between builds of the interpreter.
        divides = case[2] in COMPLEX and case[0] in ("divide", "sign")
        if (bad := ~agree(got, wanted, divides or case[0] in TRANSCENDENTAL)).any():
            inputs = [np.asarray(x)[bad][:3] for x, _ in case[3:]]
            wrong.append(f"{case[:3]} of {inputs}: {got[bad][:3]}, not {wanted[bad][:3]}")
    assert not wrong, "\n".join(wrong)


def ops_for(table, name):
    return [op for ops, types in table.items() if name in types for op in ops.split()]


@pytest.mark.parametrize("name", TYPES)
def test_elementwise_ops(name):
    x = samples(name)
    pairs = [(side.ravel(), name) for side in np.meshgrid(x, x)]
    cases = [(op, "", name, (x, name)) for op in ops_for(UNARY, name)]
    cases += [(op, "", name, *pairs) for op in ops_for(BINARY, name)]
    for direction in ["EQ", "NE"] + ["LT", "LE", "GT", "GE"] * (name not in COMPLEX):
        attribute = f"comparison_direction = #stablehlo<comparison_direction {direction}>"
        cases.append(("compare", attribute, "i1", *pairs))
    if name in FLOATS[:4]:
        for exponent, mantissa in product((2, 5, 8, 11), (0, 2, 7, 10, 52)):
            attributes = f"exponent_bits = {exponent} : i32, mantissa_bits = {mantissa} : i32"
            cases.append(("reduce_precision", attributes, name, (x, name)))
    check(cases)


@pytest.mark.parametrize("name", TYPES)
def test_conversions(name):
    source, bits = (samples(name), name), element_type(name).bits
    twins = [t for t in TYPES if element_type(t).bits == bits and not {t, name} & {*COMPLEX}]
    cases = [("convert", "", target, source) for target in TYPES]
    check(cases + [("bitcast_convert", "", target, source) for target in twins])


@pytest.mark.parametrize(
    ("value", "source", "target", "expected"),
    [
        (1 + 2**-8 + 2**-40, "f64", "bf16", 1 + 2**-7),
        (1 + 2**-4 + 2**-40, "f64", "f8E4M3FN", 1 + 2**-3),
        (2**24 + 2**16 + 1, "i32", "bf16", 2**24 + 2**17),
    ],
)
def test_conversion_rounds_once(value, source, target, expected):
    operand = np.array(value, element_type(source).numpy), source
    assert float(*fold([("convert", "", target, operand)])) == expected


def constant_program(seed, family):
    builder = Builder(seed, [family])
    builder.constant_inputs, builder.annotated_ops = 1, 0
    for _ in range(6):
        advance(builder)
    scope, pool = builder.scope, tuple(builder.scope.pool)
    return Generated(tuple(scope.arguments), tuple(scope.statements), pool, builder.symbols, pool)


@pytest.fixture(scope="module")
def worker():
    with Worker() as worker:
        yield worker


@pytest.mark.parametrize(
    "family", ["control", "indexing", "linear", "reductions", "slices", "windows"]
)
def test_programs_of_constants(family, worker):
    pipeline, tally = Pipeline("fold"), Tally()
    for seed in range(8):
        program = constant_program(seed, family)
        if failure := violation(program, pipeline, worker, tally):
            shrunk = smallest(program, failure, pipeline, worker)
            pytest.fail(reproducer(*shrunk, pipeline), pytrace=False)
    # The interpreter of jaxlib 0.10.2 crashes on many of the linear ones.
    assert tally.changed - tally.unchecked.total() >= 3, str(tally)


@pytest.mark.parametrize("kind", ["FFT", "IFFT", "RFFT", "IRFFT"])
def test_fourier_transform_rounds_once(kind):
    """Against the definition: the interpreter's own error reaches many times that rounding."""
    lengths, rng = [3, 5, 32], np.random.default_rng(0)
    signal = rng.normal(size=lengths) + (0 if "R" in kind else 1j * rng.normal(size=lengths))
    roots = [np.exp(-2j * np.pi * np.outer(range(n), range(n)) / n) for n in lengths]
    spectrum = np.einsum("abc,ai,bj,ck->ijk", signal, *roots, optimize=True)
    spectrum = spectrum[..., : 17 if "R" in kind else None]
    x, expected = (spectrum, signal) if kind.startswith("I") else (signal, spectrum)
    source, target = (COMPLEX[0] if np.iscomplexobj(y) else "f32" for y in (x, expected))
    literal = f'dense<"0x{x.astype(element_type(source).numpy).tobytes().hex()}">'
    before, after = spell(x, source), spell(expected, target)
    module = ir.Module.parse(f"""func.func @main() -> {after} {{
      %x = stablehlo.constant {literal} : {before}
      %y = stablehlo.fft %x, type = {kind}, length = {lengths} : ({before}) -> {after}
      return %y : {after}
    }}""")
    runner = Runner(module)
    runner.run(resolve("fold"))
    constant, _ = runner.module().body.operations[0].regions[0].blocks[0].operations
    folded = literal_of(constant).array
    assert np.abs(folded - expected).max() <= 2**-23 * np.abs(expected).max()
