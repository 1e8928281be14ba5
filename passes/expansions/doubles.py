"""IREE's executables hold their own small maths library, which is mostly single precision."""

from hlo_opt import Node, form
from hlo_opt.ops import atan2, cbrt, cosine, remainder, sine, tan, tanh
from hlo_opt.patterns import any_of


@form(
    any_of(atan2, cbrt, cosine, remainder, sine, tan, tanh)(),
    way_out="export the model in f32, or list the form in a target file if f64 is demoted",
)
def libm_in_f64(root: Node) -> bool:
    """atan2, cbrt, cosine, remainder, sine, tan or tanh in double precision"""
    return root.dtype.real.name == "f64"
