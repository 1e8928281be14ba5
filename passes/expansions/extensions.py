"""IREE drops the widening converts before a dot or convolution, and then extends signs itself."""

from hlo_opt import ElementType, Node, element_type, expansion, form
from hlo_opt.ops import cast, convert, convolution, dot, dot_general
from hlo_opt.patterns import any_of

from .barriers import barrier

CONTRACTION = any_of(dot, dot_general, convolution)()


def _has_no_sign(dtype: ElementType) -> bool:
    return dtype.is_unsigned or dtype.is_bool


@form(CONTRACTION)
def unsigned_promotion(root: Node) -> bool:
    """a dot or convolution of booleans or unsigned integers whose result has another type"""
    return any(_has_no_sign(x.dtype) and x.dtype is not root.dtype for x in root.operands)


@expansion(unsigned_promotion, dynamic=True)
def convert_before_contraction(root: Node) -> Node:
    """dot(a: ui8, b: ui8): i32 -> dot(convert(a), convert(b))"""
    return root.rebuild([cast(x, root.dtype) for x in root.operands])


def _is_promoted(x: Node, root: Node) -> bool:
    is_widened = x.op == convert.name and x.operands[0].dtype.bits < x.dtype.bits
    return is_widened or x.dtype is not root.dtype


@form(any_of(convolution)(), contextual=True)
def depthwise_promotion(root: Node) -> bool:
    """a depthwise convolution of operands, converted or not, of another type than its result"""
    dims, kernel = root.attrs["dimension_numbers"], root.operands[1]
    outputs, groups = kernel.shape[dims.kernel_output_feature], root.attrs["feature_group_count"]
    is_depthwise = outputs == groups > 1 and kernel.shape[dims.kernel_input_feature] == 1
    return is_depthwise and any(_is_promoted(x, root) for x in root.operands)


@expansion(depthwise_promotion, dynamic=True)
def convert_before_depthwise(root: Node) -> Node:
    """convolution(x: i8, k): i32 -> convolution(optimization_barrier(i32(x)), k)"""
    wide = max((x.dtype for x in (root, *root.operands)), key=lambda dtype: dtype.bits)
    operands = [cast(x, wide) for x in root.operands]
    operands = [barrier(x) if x.op == convert.name else x for x in operands]
    return cast(root.rebuild(operands, root.type.with_dtype(wide)), root.dtype)


def _dropped_converts(x: Node) -> list[Node]:
    """The converts from `x` up to the first that IREE would wrongly drop; [] if there is none."""
    chain = []
    while x.op == convert.name and not x.dtype.is_complex:
        chain.append(x)
        dtype, x = x.dtype, x.operands[0]
        if x.dtype.is_quantized or x.dtype.bits >= dtype.bits:
            break
        if _has_no_sign(x.dtype) or (x.dtype.is_float and not dtype.is_float):
            return chain
    return []


@form(CONTRACTION, contextual=True)
def unsigned_extension(root: Node) -> bool:
    """a dot or convolution of booleans or unsigned integers that were converted to a wider type"""
    return any(map(_dropped_converts, root.operands))


@expansion(unsigned_extension, dynamic=True)
def extend_in_two_steps(root: Node) -> Node:
    """dot(f32(a: ui8), b) -> dot(f32(i32(a)), b), as a convert that does not widen stays"""
    return root.rebuild(map(_in_two_steps, root.operands))


def _in_two_steps(x: Node) -> Node:
    if not (chain := _dropped_converts(x)):
        return x
    source, dtype = chain[-1].operands[0], chain[-1].dtype
    kind = "f" if source.dtype.is_float else "ui" if dtype.is_signed else "i"
    x = convert(source, element_type(f"{kind}{dtype.bits}"))
    for link in reversed(chain):
        x = convert(x, link.dtype)
    return x
