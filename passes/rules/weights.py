"""Under fast-math, constant scales move into weights, and the biases that follow merge."""

from collections.abc import Mapping

from hlo_opt import CONSTANT_OPS, FastMath, Node, rule, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, PRODUCT, A, B, C, S, T, X, Y, any_of, once, splat

# A negative scale turns a sum of 0.0 into -0.0 only if it is applied last.
DISTRIBUTES = FastMath.REASSOC | FastMath.NSZ
any_product = any_of(o.dot_general, o.convolution)
Axes = Mapping[int, int]
"""For some dimensions of a tensor, the dimension of the weights that runs along with each."""


def _is_scalable(product: Node) -> bool:
    """Narrower floats, and weights narrower than the result, would round a scale away."""
    dtype = product.dtype
    return dtype.is_float and dtype.bits >= 16 and all(x.dtype is dtype for x in product.operands)


def _is_constant(x: Node) -> bool:
    return x.op in CONSTANT_OPS


def _weights(product: Node) -> int | None:
    """Which operand of a dot or convolution is a constant that nothing else uses."""
    sides = {o.dot_general.name: (1, 0), o.convolution.name: (1,)}.get(product.op, ())
    for side in sides:
        if _is_constant(w := product.operands[side]) and w.uses == 1 and _is_scalable(product):
            return side
    return None


def _output_axes(product: Node, side: int) -> Axes:
    if product.op == o.convolution.name:
        dims = product.attrs["dimension_numbers"]
        return {dims.output_feature: dims.kernel_output_feature}
    batch, contracted = product.attrs["dot_dimension_numbers"][side::2]
    free = o.other_dims(product.operands[side].rank, batch, contracted)
    first = product.rank - len(free) if side else len(batch)
    return dict([*enumerate(batch), *enumerate(free, first)])


def _input_axes(product: Node, side: int) -> Axes:
    if product.op == o.convolution.name:
        dims, groups = product.attrs["dimension_numbers"], product.attrs["feature_group_count"]
        return {dims.input_feature: dims.kernel_input_feature} if groups == 1 else {}
    dims = product.attrs["dot_dimension_numbers"]
    return {
        d: e
        for pair in (dims[:2], dims[2:])
        for d, e in zip(pair[1 - side], pair[side], strict=True)
    }


def _spread(c: Node) -> tuple[Node, dict[int, int]] | None:
    """The constant that `c` is or broadcasts, and its extents above 1 by where they go in `c`."""
    places = range(c.rank)
    if c.op == o.broadcast_in_dim.name:
        c, places = c.operands[0], c.attrs["broadcast_dimensions"]
    if not _is_constant(c) or not c.type.is_plain:
        return None
    return c, {d: n for d, n in zip(places, c.shape, strict=True) if n != 1}


def _along(c: Node, axes: Axes, w: Node) -> Node | None:
    """The constant `c` in the shape of the weights, if it varies only along `axes`."""
    if (element := splat_value(c)) is not None:
        return o.constant(element, w.dtype, w.shape)
    if not c.size or not (spread := _spread(c)):
        return None
    source, extents = spread
    kept = [d for d in extents if d in axes]
    if len(kept) < len(extents):  # A small broadcast may have been folded.
        if (values := source.value) is None:
            return None
        values = values.reshape(list(extents.values()))
        first = values[tuple(slice(None if d in axes else 1) for d in extents)]
        if (values != first).any():
            return None
        source = o.constant(first.copy(), w.dtype)
    source = source if source.rank == len(kept) else o.reshape(source, [extents[d] for d in kept])
    return o.broadcast_in_dim(source, w.shape, [axes[d] for d in kept])


def _with_operand(node: Node, side: int, x: Node) -> Node:
    return node.rebuild([x if i == side else old for i, old in enumerate(node.operands)])


def _only_for(x: Node, user: Node) -> bool:
    return x.is_only_for(user) and all(v.type.is_plain for v in x.operands)


def _scaled(scaling: Node, y: Node, c: Node) -> Node | None:
    """`y * c` or `y / c`, as `scaling` does, where `y` is a product, perhaps with a bias."""
    has_bias = y.op in (o.add.name, o.subtract.name)
    for place, product in enumerate(y.operands if has_bias else [y]):
        if (side := _weights(product)) is None or not _only_for(product, scaling):
            continue
        w, axes = product.operands[side], _output_axes(product, side)
        if not (scale := _along(c, axes, w)):
            continue
        scaled = _with_operand(product, side, scaling.rebuild([w, scale], w.type))
        if not has_bias:
            return scaled
        if _along(bias := y.operands[1 - place], axes, w):
            bias = scaling.rebuild([bias, c])
            return y.rebuild([bias, scaled] if place else [scaled, bias])
    return None


LAYER = Y(once(any_of(o.dot_general, o.convolution, o.add, o.subtract)()))


@rule(LAYER * C, needs=DISTRIBUTES)
def multiply_weights(root: Node, y: Node, c: Node) -> Node | None:
    """(dot(x, W) + B) * C -> dot(x, W * C) + B * C, and likewise for a convolution"""
    return _scaled(root, y, c)


@rule(o.divide(LAYER, C), needs=DISTRIBUTES)
def divide_weights(root: Node, y: Node, c: Node) -> Node | None:
    """(dot(x, W) + B) / C -> dot(x, W / C) + B / C, and likewise for a convolution"""
    return _scaled(root, y, c)


@rule(any_product(), needs=DISTRIBUTES)
def move_input_scale_into_weights(root: Node) -> Node | None:
    """dot(x * C, W) -> dot(x, C * W), and likewise for a convolution"""
    if (side := _weights(root)) is None:
        return None
    w, scaled = root.operands[side], root.operands[1 - side]
    if scaled.op != o.multiply.name or not _only_for(scaled, root):
        return None
    for x, c in (scaled.operands, scaled.operands[::-1]):
        # Between two constants that do not fold, the scale would go to and fro.
        if not _is_constant(x) and (scale := _along(c, _input_axes(root, side), w)):
            return root.rebuild([x, w * scale] if side else [w * scale, x])
    return None


@rule(any_of("stablehlo.batch_norm_inference")(LAYER), needs=DISTRIBUTES | FastMath.ARCP)
def fold_batch_norm(root: Node, y: Node) -> Node | None:
    """batch_norm_inference(convolution(x, W), constants) -> convolution(x, W * S) + B"""
    _, gamma, beta, mean, variance = root.operands
    feature, side = root.attrs["feature_index"], _weights(y)
    if side is None or not all(map(_is_constant, (gamma, beta, mean, variance))):
        return None
    if (axis := _output_axes(y, side).get(feature)) is None:
        return None
    w, scale = y.operands[side], gamma * o.rsqrt(variance + root.attrs["epsilon"])
    scaled = _with_operand(y, side, w * o.broadcast_in_dim(scale, w.shape, [axis]))
    return scaled + o.broadcast_in_dim(beta - mean * scale, y.shape, [feature])


offset = any_of(o.add, o.subtract)


@rule(offset(Y(once(offset(X, B))), C), needs=DISTRIBUTES)
def merge_biases(root: Node, y: Node, x: Node, b: Node, c: Node) -> Node | None:
    """(x ± B) ± C -> x ± (B ± C), where that constant is no larger than B or C"""
    if not root.dtype.is_float or not (first := _spread(b)) or not (second := _spread(c)):
        return None
    if splat_value(b) is not None and splat_value(c) is not None:
        return None
    if not (first[1].keys() <= second[1].keys() or second[1].keys() <= first[1].keys()):
        return None
    return y.rebuild([x, b + c if y.op == root.op else b - c])


def _times(x: Node, s: Node, t: Node) -> Node:
    first, second = (o.constant(splat_value(c), x.dtype, x.shape) for c in (s, t))
    return x * (first * second)


@rule(any_product(once(A * S(splat(ANY))), once(B * T(splat(ANY)))), needs=DISTRIBUTES)
def merge_operand_scales(root: Node, a: Node, s: Node, b: Node, t: Node) -> Node | None:
    """dot(a * S, b * T) -> dot(a * (S * T), b), scaling the smaller operand"""
    if not _is_scalable(root):
        return None
    return root.rebuild([_times(a, s, t), b] if a.size <= b.size else [a, _times(b, s, t)])


@rule(PRODUCT(once(any_product())) * T(splat(ANY)), needs=DISTRIBUTES)
def merge_result_scale(root: Node, product: Node, t: Node) -> Node | None:
    """dot(a * S, b) * T -> dot(a * (S * T), b)"""
    for side, scaled in enumerate(product.operands):
        if scaled.op == o.multiply.name and _only_for(scaled, root) and _is_scalable(product):
            for x, s in (scaled.operands, scaled.operands[::-1]):
                if splat_value(s) is not None:
                    return _with_operand(product, side, _times(x, s, t))
    return None
