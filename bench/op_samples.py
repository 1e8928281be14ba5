"""Seeded dots, convolutions and reductions, of the sizes that models have."""

import random
from collections.abc import Callable
from math import inf, prod

import numpy as np

from hlo_opt import ConvDimensions, DotDimensions, Node, element_type, tensor
from hlo_opt import ops as o
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.rewrite.node import region
from hlo_opt.rewrite.writeback import to_module

F32 = element_type("f32")
ROWS = [1, 1, 1, 2, 4, 8, 16, 32, 49, 64, 77, 100, 128, 196, 197, 256, 400, 784, 1024, 3136, 12544]
WIDTHS = [16, 24, 32, 40, 64, 96, 128, 160, 256, 320, 384, 512, 768, 1000, 1024, 1536, 2048, 3072]
CHANNELS = [16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512]
SIDES = [7, 8, 10, 13, 14, 19, 28, 32, 56, 64, 112]
LEAST_PRODUCTS, MOST_PRODUCTS = 20_000, 250_000_000

Shapes = list[list[int]]
Sample = tuple[Shapes, Callable[..., Node], int]
"""The shapes of the arguments, the op on them, and about how many products it takes."""


def _weight(*shape: int) -> Node:
    return o.constant(np.random.default_rng(0).standard_normal(shape, np.float32), F32)


def dot(draw: random.Random) -> Sample:
    rows, depth, columns = draw.choice(ROWS), draw.choice(WIDTHS), draw.choice(WIDTHS)
    depth *= draw.choice([1, 1, 1, 9]) if depth <= 512 else 1  # As a convolution's would be.
    is_nk, work = draw.random() < 0.35, rows * depth * columns
    shape = [columns, depth] if is_nk else [depth, columns]
    dims = DotDimensions([], [], [1], [int(is_nk)])
    if draw.random() < 0.25:
        return [[rows, depth], shape], lambda x, w: o.dot_general(x, w, F32, dims), work
    return [[rows, depth]], lambda x: o.dot_general(x, _weight(*shape), F32, dims), work


def attention(draw: random.Random) -> Sample:
    heads, size, keys = draw.choice([4, 8, 12]), draw.choice([32, 64, 128]), draw.choice(ROWS[8:17])
    extents = {"h": heads, "d": size, "k": keys, "q": draw.choice([1, keys, keys, keys])}
    scores = ["qhd khd d", "hqd hkd d", "hqd hdk d"]
    sums = ["hqk hkd k", "hqk khd k", "khd hqk k", "hkd hqk k"]
    left, right, summed = draw.choice(scores + sums).split()
    dims = DotDimensions(*([term.index(c)] for c in ("h", summed) for term in (left, right)))
    shapes = [[extents[c] for c in term] for term in (left, right)]
    return shapes, lambda a, b: o.dot_general(a, b, F32, dims), prod(extents.values())


def _convolution(
    draw: random.Random, image: list[int], kernel: list[int], stride: int, holes: int = 1
) -> Sample:
    n, size, groups = len(image) - 1, kernel[0], image[-1] // kernel[-2]
    layout = 0, n + 1, range(1, n + 1)
    dims = ConvDimensions(*layout, n, n + 1, range(n), *layout)
    pads = [(0, 0) if size == stride else (size // 2, size // 2)] * n
    shape = [draw.choice([1, 1, 1, 4]), *image]

    def build(x: Node) -> Node:
        w = _weight(*kernel)
        return o.convolution(x, w, F32, dims, [stride] * n, pads, [holes] * n, None, None, groups)

    return [shape], build, prod(shape[:-1]) * prod(kernel) * holes**n // stride**n


def convolution(draw: random.Random) -> Sample:
    side, inputs, outputs = draw.choice(SIDES), draw.choice(CHANNELS), draw.choice(CHANNELS)
    size, stride = draw.choice([1, 1, 3, 3, 3, 3, 5]), draw.choice([1, 1, 2])
    match draw.choice(["stem", "patch", "line", "grouped", "transposed", *["plain"] * 5]):
        case "stem":
            size, outputs = draw.choice([3, 3, 7]), draw.choice(CHANNELS[:5])
            return _convolution(draw, [4 * side, 4 * side, 3], [size, size, 3, outputs], stride)
        case "patch":
            size, inputs = draw.choice([(2, inputs), (4, 3), (14, 3), (16, 3)])
            return _convolution(
                draw, [side * size] * 2 + [inputs], [size, size, inputs, outputs], size
            )
        case "line":
            return _convolution(draw, [20 * side, inputs], [size + 2, inputs, outputs], stride)
        case "grouped":
            depth = inputs // draw.choice([2, 4, 8])
            return _convolution(draw, [side, side, inputs], [3, 3, depth, inputs], stride)
        case "transposed":
            size = draw.choice([2, 3, 4])
            return _convolution(draw, [side, side, inputs], [size, size, inputs, outputs], 1, 2)
    return _convolution(draw, [side, side, inputs], [size, size, inputs, outputs], stride)


def depthwise(draw: random.Random) -> Sample:
    side, size = draw.choice([5, 7, 7, 14, *SIDES]), draw.choice([3, 3, 3, 5, 7])
    channels = draw.choice(CHANNELS) * draw.choice([1, 3])
    image, kernel = [side, side, channels], [size, size, 1, channels]
    shapes, build, work = _convolution(draw, image, kernel, draw.choice([1, 1, 2]))
    return shapes, build, 16 * work


def pooling(draw: random.Random) -> Sample:
    shape = [1, *[draw.choice(SIDES)] * 2, draw.choice(CHANNELS)]
    size, stride = draw.choice([(2, 2), (3, 2), (3, 1), (5, 1)])
    combine, init = draw.choice([(o.maximum, -inf), (o.add, 0)])
    edges = [(0, 0), *[((size - 1) // 2,) * 2] * 2, (0, 0)]

    def build(x: Node) -> Node:
        window = [1, size, size, 1], [1, stride, stride, 1], None, None, edges
        return o.reduce_window([x], [o.constant(init, F32)], o.combiner(combine, F32), *window)

    return [shape], build, 100 * prod(shape)


def reduction(draw: random.Random) -> Sample:
    shape = [draw.choice(ROWS), draw.choice([*ROWS[8:17], *WIDTHS[4:]])]
    combine, init = draw.choice([(o.maximum, -inf), (o.add, 0)])
    return [shape], lambda x: o.reduce_with(combine, x, init, [1]), 100 * prod(shape)


KERNELS = {dot: 72, attention: 32, reduction: 16}
ALGORITHMS = {convolution: 64, depthwise: 28, pooling: 10}
"""How many of each kind are timed. An algorithm's time depends on the choice of kernels."""


def program(kind: Callable[[random.Random], Sample], seed: int) -> bytes:
    draw, work = random.Random(f"{kind.__name__} {seed}"), 0
    while not LEAST_PRODUCTS <= work <= MOST_PRODUCTS:
        shapes, build, work = kind(draw)
    with new_context():
        body = region([tensor(shape, F32) for shape in shapes], build)
        body.nodes[-1].op = "func.return"
        return to_bytecode(to_module(body))
