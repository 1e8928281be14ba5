"""Write a program of a given shape and size: `shapes.py SHAPE COUNT OUTPUT`."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

Lines = Iterator[str]
T, TURNED, ROW, SCALAR = "tensor<4x8xf32>", "tensor<8x4xf32>", "tensor<4xf32>", "tensor<f32>"
WEIGHT, INDEX = "tensor<8x8xf32>", "tensor<i32>"
MAIN = f"func.func @main(%v0: {T}, %w: {WEIGHT})"
COUNTING = f"""func.func @main(%x: {T}, %n: {INDEX}) -> {T} {{
%zero = stablehlo.constant dense<0> : {INDEX}
%one = stablehlo.constant dense<1> : {INDEX}"""

SHAPES: dict[str, tuple[Callable[[int], Lines], int]] = {}
"""Each shape's writer, and the count at which it is small."""


def shape(count: int) -> Callable[[Callable[[int], Lines]], None]:
    return lambda writer: SHAPES.update({writer.__name__: (writer, count)})


def turn(source: str, before: str = T, after: str = TURNED) -> str:
    return f"stablehlo.transpose {source}, dims = [1, 0] : ({before}) -> {after}"


@shape(3334)
def model(layers: int) -> Lines:
    """Layers of 15 ops, as a front end writes a dense layer and a softmax."""
    yield f"{MAIN} -> {T} {{"
    for i in range(layers):
        yield f"""
%t{i} = {turn("%w", WEIGHT, WEIGHT)}
%d{i} = stablehlo.dot_general %v{i}, %t{i}, contracting_dims = [1] x [0] : ({T}, {WEIGHT}) -> {T}
%k{i} = stablehlo.constant dense<1.0> : {SCALAR}
%l{i} = stablehlo.broadcast_in_dim %k{i}, dims = [] : ({SCALAR}) -> {T}
%m{i} = stablehlo.multiply %d{i}, %l{i} : {T}
%e{i} = stablehlo.exponential %m{i} : {T}
%z{i} = stablehlo.constant dense<0.0> : {SCALAR}
%s{i} = stablehlo.reduce(%e{i} init: %z{i}) applies stablehlo.add across dimensions = [1]
  : ({T}, {SCALAR}) -> {ROW}
%a{i} = stablehlo.broadcast_in_dim %s{i}, dims = [0] : ({ROW}) -> tensor<4x1xf32>
%b{i} = stablehlo.broadcast_in_dim %a{i}, dims = [0, 1] : (tensor<4x1xf32>) -> {T}
%q{i} = stablehlo.divide %e{i}, %b{i} : {T}
%c{i} = stablehlo.convert %q{i} : {T}
%n{i} = stablehlo.negate %c{i} : {T}
%v{i + 1} = stablehlo.add %v{i}, %n{i} : {T}"""
    yield f"return %v{layers} : {T}\n}}"


@shape(10_000)
def chain(links: int) -> Lines:
    """Each link of five ops depends on the one before, and its views cancel only in part."""
    yield f"{MAIN} -> {T} {{"
    for i in range(links):
        yield f"""
%a{i} = stablehlo.reshape %v{i} : ({T}) -> {TURNED}
%b{i} = stablehlo.negate %a{i} : {TURNED}
%c{i} = {turn(f"%b{i}", TURNED, T)}
%d{i} = stablehlo.negate %c{i} : {T}
%v{i + 1} = stablehlo.sine %d{i} : {T}"""
    yield f"return %v{links} : {T}\n}}"


@shape(10_000)
def users(count: int) -> Lines:
    """One constant with this many users."""
    yield f"{MAIN} -> {T} {{\n%k = stablehlo.constant dense<3.0> : {SCALAR}"
    for i in range(count):
        yield f"""
%k{i} = stablehlo.broadcast_in_dim %k, dims = [] : ({SCALAR}) -> {T}
%a{i} = stablehlo.multiply %v{i}, %k{i} : {T}
%b{i} = stablehlo.sine %a{i} : {T}
%c{i} = stablehlo.maximum %b{i}, %k{i} : {T}
%v{i + 1} = stablehlo.subtract %c{i}, %v{i} : {T}"""
    yield f"return %v{count} : {T}\n}}"


@shape(1000)
def concatenate(operands: int) -> Lines:
    """A concatenation of this many operands, which is then taken apart again."""
    whole = f"tensor<{4 * operands}x8xf32>"
    yield f"{MAIN} -> ({T}, {whole}) {{"
    for i in range(operands):
        yield f"%v{i + 1} = stablehlo.sine %v{i} : {T}"
    values = ", ".join(f"%v{i + 1}" for i in range(operands))
    yield f"%all = stablehlo.concatenate {values}, dim = 0 : ({', '.join([T] * operands)})->{whole}"
    yield f"%s0 = stablehlo.cosine %v0 : {T}"
    for i in range(operands):
        yield f"%p{i} = stablehlo.slice %all [{4 * i}:{4 * i + 4}, 0:8] : ({whole}) -> {T}"
        yield f"%s{i + 1} = stablehlo.multiply %s{i}, %p{i} : {T}"
    yield f"return %s{operands}, %all : {T}, {whole}\n}}"


def function(name: str, number: int, last: str = "stablehlo.sine %b", more: str = "") -> str:
    return f"""func.func private @{name}(%x: {T}, %unused: {T}) -> {T} {more} {{
%k = stablehlo.constant dense<{number}.0> : {T}
%a = stablehlo.multiply %x, %k : {T}
%b = stablehlo.convert %a : {T}
%c = {last} : {f"({T}, {T}) -> {T}" if last.startswith("call") else T}
return %c : {T}\n}}"""


@shape(1000)
def functions(count: int) -> Lines:
    """Small functions. Half must stay calls, and each of those has a twin."""
    for i in range(count):
        yield function(f"f{i}", i // 4, more="attributes {no_inline}" if i % 2 else "")
    yield f"{MAIN} -> {T} {{"
    for i in range(count):
        yield f"%v{i + 1} = call @f{i}(%v{i}, %v0) : ({T}, {T}) -> {T}"
    yield f"return %v{count} : {T}\n}}"


@shape(1000)
def calls(depth: int) -> Lines:
    """Each function calls the next."""
    yield f"{MAIN} -> {T} {{\n%r = call @f0(%v0, %v0) : ({T}, {T}) -> {T}\nreturn %r : {T}\n}}"
    for i in range(depth):
        yield function(f"f{i}", i, f"call @f{i + 1}(%b, %x)")
    yield function(f"f{depth}", depth)


@shape(90)
def loops(depth: int) -> Lines:
    """Each loop holds the next, and an op that could run before them all."""
    count = "tensor<i32>"
    yield f"func.func @main(%v0: {T}, %n: {count}) -> {T} {{"
    for i in range(depth):
        yield f"""
%z{i} = stablehlo.constant dense<0> : {count}
%r{i}:2 = stablehlo.while(%i{i} = %z{i}, %v{i + 1} = %v{i}) : {count}, {T} cond {{
%more = stablehlo.compare LT, %i{i}, %n : ({count}, {count}) -> tensor<i1>
stablehlo.return %more : tensor<i1>
}} do {{
%one{i} = stablehlo.constant dense<1> : {count}
%next{i} = stablehlo.add %i{i}, %one{i} : {count}
%same{i} = stablehlo.sine %v0 : {T}"""
    for i in reversed(range(depth)):
        inner = f"%r{i + 1}#1" if i + 1 < depth else f"%v{depth}"
        yield f"%sum{i} = stablehlo.add {inner}, %same{i} : {T}"
        yield f"stablehlo.return %next{i}, %sum{i} : {count}, {T}\n}}"
    yield f"return %r0#1 : {T}\n}}"


@shape(10_000)
def cluster(links: int) -> Lines:
    """One cluster of elementwise ops, which transposes enter all along."""
    yield f"{MAIN} -> {T} {{\n%u0 = {turn('%v0')}"
    for i in range(links):
        yield f"""
%v{i + 1} = stablehlo.cosine %v{i} : {T}
%t{i} = {turn(f"%v{i + 1}")}
%a{i} = stablehlo.add %u{i}, %t{i} : {TURNED}
%b{i} = stablehlo.tanh %a{i} : {TURNED}
%u{i + 1} = stablehlo.multiply %b{i}, %u{i} : {TURNED}"""
    yield f"%r = {turn(f'%u{links}', TURNED, T)}\nreturn %r : {T}\n}}"


def loop(name: str, state: str, previous: str, step: str) -> str:
    """A loop that carries a state, and the state before it."""
    return f"""%{name}:3 = stablehlo.while(%i = %zero, %a = {state}, %p = {previous})
  : {INDEX}, {T}, {T} cond {{
%more = stablehlo.compare LT, %i, %n : ({INDEX}, {INDEX}) -> tensor<i1>
stablehlo.return %more : tensor<i1>
}} do {{
%j = stablehlo.add %i, %one : {INDEX}
%s = {step} : {T}
stablehlo.return %j, %s, %a : {INDEX}, {T}, {T}
}}"""


@shape(500)
def chained_loops(count: int) -> Lines:
    """Each loop passes on a value that turns out to be dead, once the next loop's is."""
    yield COUNTING
    state = previous = "%x"
    for i in range(count):
        yield loop(f"w{i}", state, previous, "stablehlo.tanh %a")
        state, previous = f"%w{i}#1", f"%w{i}#2"
    yield f"return {state} : {T}\n}}"


@shape(500)
def chained_cases(count: int) -> Lines:
    """The same, with branches."""
    yield COUNTING
    state = previous = "%x"
    for i in range(count):
        yield f"""%c{i}:2 = "stablehlo.case"(%n) ({{
%s = stablehlo.tanh {state} : {T}
stablehlo.return %s, {state} : {T}, {T}
}}, {{
%s = stablehlo.sine {state} : {T}
stablehlo.return %s, {previous} : {T}, {T}
}}) : ({INDEX}) -> ({T}, {T})"""
        state, previous = f"%c{i}#0", f"%c{i}#1"
    yield f"return {state} : {T}\n}}"


@shape(500)
def parallel_loops(count: int) -> Lines:
    """Different loops that all start from one value."""
    yield f"{COUNTING}\n%t0 = stablehlo.sine %x : {T}"
    for i in range(count):
        yield f"%k{i} = stablehlo.constant dense<{i}.5> : {T}"
        yield loop(f"w{i}", "%x", "%x", f"stablehlo.atan2 %a, %k{i}")
        yield f"%t{i + 1} = stablehlo.add %t{i}, %w{i}#2 : {T}"
    yield f"return %t{count} : {T}\n}}"


@shape(500)
def kept_calls(depth: int) -> Lines:
    """Functions that cannot be inlined. Each passes an argument on that only the last ignores."""
    yield f"{MAIN} -> {T} {{\n%r = call @f0(%v0, %v0) : ({T}, {T}) -> {T}\nreturn %r : {T}\n}}"
    for i in range(depth):
        yield function(f"f{i}", i, f"call @f{i + 1}(%b, %unused)", "attributes {no_inline}")
    yield function(f"f{depth}", depth, more="attributes {no_inline}")


@shape(500)
def recurrence(steps: int) -> Lines:
    """x = x.at[i].set(tanh(x[i - 1]) + x[i]), unrolled."""
    whole, one = f"tensor<{steps + 1}xf32>", "tensor<1xf32>"
    yield f"func.func @main(%v0: {whole}) -> {whole} {{"
    for i in range(steps):
        yield f"""%i{i} = stablehlo.constant dense<{i + 1}> : {INDEX}
%a{i} = stablehlo.slice %v{i} [{i}:{i + 1}] : ({whole}) -> {one}
%b{i} = stablehlo.slice %v{i} [{i + 1}:{i + 2}] : ({whole}) -> {one}
%t{i} = stablehlo.tanh %a{i} : {one}
%u{i} = stablehlo.add %t{i}, %b{i} : {one}
%v{i + 1} = stablehlo.dynamic_update_slice %v{i}, %u{i}, %i{i}
  : ({whole}, {one}, {INDEX}) -> {whole}"""
    yield f"return %v{steps} : {whole}\n}}"


@shape(200)
def filled_table(steps: int) -> Lines:
    """A large constant, of which each step sets one element."""
    whole, one = "tensor<200000xf32>", "tensor<1xf32>"
    yield f"func.func @main() -> {whole} {{"
    yield f"%v0 = stablehlo.constant dense<{[i % 5 + 0.25 for i in range(200_000)]}> : {whole}"
    for i in range(steps):
        yield f"""%i{i} = stablehlo.constant dense<{i}> : {INDEX}
%u{i} = stablehlo.constant dense<{i}.5> : {one}
%v{i + 1} = stablehlo.dynamic_update_slice %v{i}, %u{i}, %i{i}
  : ({whole}, {one}, {INDEX}) -> {whole}"""
    yield f"return %v{steps} : {whole}\n}}"


if __name__ == "__main__":
    name, count, output = sys.argv[1:]
    Path(output).write_text("\n".join(SHAPES[name][0](int(count))))
