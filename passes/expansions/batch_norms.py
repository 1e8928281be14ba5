"""The batch norms, as the specification's formulas, computed in at least 32 bits."""

from hlo_opt import Node, element_type, expansion
from hlo_opt.ops import broadcast_to, cast, divide, extents, other_dims, sqrt
from hlo_opt.patterns import any_of

from ..analysis.statistics import mean, per_element, total


class _Norm:
    """An op's operands, and the moves between their shape and one value for each feature."""

    def __init__(self, root: Node) -> None:
        self.root, narrow = root, root.operands[0].dtype
        self.dtype = narrow if narrow.bits >= 32 else element_type("f32")
        self.operands = [cast(x, self.dtype) for x in root.operands]
        self.epsilon: float = root.attrs["epsilon"]
        self.feature: int = root.attrs["feature_index"]
        self.shape = extents(self.operands[0])
        self.others = other_dims(len(self.shape), [self.feature])

    def spread(self, x: Node) -> Node:
        return broadcast_to(x, self.shape, [self.feature])

    def normalise(self, centred: Node, variance: Node) -> Node:
        return divide(centred, self.spread(sqrt(variance + self.epsilon)))

    def results(self, *values: Node) -> list[Node]:
        return [cast(x, r.dtype) for x, r in zip(values, self.root.results, strict=True)]


@expansion(any_of("stablehlo.batch_norm_inference")(), dynamic=True)
def expand_batch_norm_inference(root: Node) -> list[Node]:
    """batch_norm_inference -> scale * (x - mean) / sqrt(variance + epsilon) + offset"""
    norm = _Norm(root)
    x, scale, offset, centre, variance = norm.operands
    normalised = norm.normalise(x - norm.spread(centre), variance)
    return norm.results(norm.spread(scale) * normalised + norm.spread(offset))


@expansion(any_of("stablehlo.batch_norm_training")(), dynamic=True)
def expand_batch_norm_training(root: Node) -> list[Node]:
    """batch_norm_training -> the same with the batch's own mean and variance, and those two"""
    norm = _Norm(root)
    x, scale, offset = norm.operands
    centre = mean(x, norm.others)
    centred = x - norm.spread(centre)
    variance = mean(centred * centred, norm.others)
    output = norm.spread(scale) * norm.normalise(centred, variance) + norm.spread(offset)
    return norm.results(output, centre, variance)


@expansion(any_of("stablehlo.batch_norm_grad")(), dynamic=True)
def expand_batch_norm_grad(root: Node) -> list[Node]:
    """batch_norm_grad -> scale / std * (g - mean(g) - y * mean(g * y)), sum(g * y), sum(g)"""
    norm = _Norm(root)
    x, scale, centre, variance, grad = norm.operands
    y, dims = norm.normalise(x - norm.spread(centre), variance), norm.others
    of_scale, of_offset = total(grad * y, dims), total(grad, dims)
    slope, level = (norm.spread(per_element(s, x, dims)) for s in (of_scale, of_offset))
    centred = grad - level - y * slope
    return norm.results(norm.spread(scale) * norm.normalise(centred, variance), of_scale, of_offset)
