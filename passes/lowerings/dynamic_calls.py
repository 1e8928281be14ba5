"""The calls that JAX emits for ops whose attributes are known only once shapes are."""

from collections.abc import Sequence

from hlo_opt import CustomCall, Node, build, custom_call, tensor
from hlo_opt.ops import Window, reduce_window

from ..builders import entries
from ..expansions.sliding_windows import reduce_windows
from .signatures import as_results, called_computation, data_operands


@custom_call("stablehlo.dynamic_reduce_window")
def lower_dynamic_reduce_window(call: CustomCall) -> Sequence[Node] | None:
    """@stablehlo.dynamic_reduce_window(xs, inits, window) -> reduce_window, or a loop"""
    count = max(len(call.types), 1)
    operands = data_operands(call, 2 * count + 5)
    inputs, inits, window = operands[:count], operands[count:-5], operands[-5:]
    rank = inputs[0].rank
    if [x.shape for x in window] != [(rank,)] * 4 + [(rank, 2)]:
        call.fail(f"expected a window of {rank} dimensions, but got {[x.type for x in window]}")
    values = [x.value.tolist() for x in window if x.value is not None]
    body = called_computation(call)
    if len(values) == len(window):
        return as_results(call, reduce_window(inputs, inits, body, *values).results)
    *amounts, edges = map(entries, window)
    slides = map(Window, *amounts, edges[::2], edges[1::2])
    results = reduce_windows(inputs, inits, body, list(slides))
    return results and as_results(call, results)


@custom_call("stablehlo.dynamic_rng_bit_generator")
def lower_dynamic_rng_bit_generator(call: CustomCall) -> Sequence[Node] | None:
    """@stablehlo.dynamic_rng_bit_generator(state, constant) -> rng_bit_generator(state)"""
    state, shape = data_operands(call, 2)
    if len(call.types) != 2 or shape.rank != 1 or "rng_algorithm" not in call.config:
        call.fail("expected a state, a shape, an rng_algorithm and 2 results")
    if shape.value is None:
        return None
    types = [state.type, tensor(shape.value.tolist(), call.types[1].dtype)]
    attrs = {"rng_algorithm": call.config["rng_algorithm"]}
    return as_results(call, build("stablehlo.rng_bit_generator", [state], types, attrs).results)
