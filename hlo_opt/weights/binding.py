"""Turns the arguments that a checkpoint names into constants."""

from functools import partial
from typing import Any

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.array_files import Reader
from hlo_opt.check.program import entries, tensors_in
from hlo_opt.check.signature_names import Slot, slots
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import HloError, remark
from hlo_opt.ir.source import Source
from hlo_opt.ir.symbols import signature
from hlo_opt.ir.types import Type, element_type_of
from hlo_opt.ops import constant
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node, build
from hlo_opt.support.wording import counted, listed
from hlo_opt.weights.checkpoints import tensors_of
from hlo_opt.weights.names import Matcher, nearest, read_names
from hlo_opt.weights.settings import Weights

MAX_UNUSED = 20
"""The report has the names of the others."""


class Binding:
    """Matches the names while the program is as the user wrote it."""

    def __init__(self, weights: Weights, module: ir.Module, source: Source) -> None:
        self._tensors, arguments = tensors_of(weights.bind_weights), _arguments(module, source)
        self._matcher = Matcher(arguments, self._tensors)
        self._bound = self._matcher.match(read_names(weights.weight_names))
        self._unused = sorted(self._tensors.keys() - self._bound.values())
        every = ((name, i) for name, own in arguments.items() for i in range(len(own)))
        self._left = [self._matcher.spell(each) for each in every if each not in self._bound]

    def summary(self) -> dict[str, Any]:
        bound = [{"function": f, "argument": i, "tensor": t} for (f, i), t in self._bound.items()]
        return {"bound": bound, "unused": self._unused}

    def __call__(self, graph: Graph) -> None:
        for function, lineage in graph.lineages.items():
            indices = [index for name, index in self._bound if name == function.name]
            if indices and (graph.callers(function) or not graph.is_only_called(function)):
                problem = f"@{function.name} is also called, so its arguments cannot be bound"
                raise HloError(problem, at=function)
            for index in indices:
                x, key = function.body.arguments[index], (function.name, index)
                reader = partial(_fitted, self._tensors[self._bound[key]], x.type)
                try:
                    graph.replace(x, _constant(x, reader()))
                except TypeError as error:
                    tensor, spelt = self._bound[key], self._matcher.spell(key)
                    others = nearest(tensor, self._tensors.keys() - {tensor})
                    raise HloError(f"'{tensor}', for {spelt}, {error}{others}", at=x) from None
                lineage.bound[index] = reader
            if indices:
                graph.remove_arguments(function, indices)
        left = f"; {counted(len(self._left), 'argument')} left: {listed(self._left)}"
        remark(f"bound {counted(len(self._bound), 'weight')}" + left * bool(self._left))
        if self._unused:
            remark(
                f"{counted(len(self._unused), 'unused tensor')}: {listed(self._unused, MAX_UNUSED)}"
            )


def _constant(x: Node, array: Array) -> Node:
    """A constant of the argument's very type, which may leave some extents open."""
    made = constant(array, x.dtype)
    return made if made.type is x.type else build("stablehlo.convert", [made], x.type)


def _arguments(module: ir.Module, source: Source) -> dict[str, list[Slot]]:
    """Unlike inputs, they are numbered as the text numbers them, with tuples and tokens."""
    found = {}
    for (name, tensors), function in zip(
        slots(module, source, "argument").items(), entries(module).values(), strict=True
    ):
        types = signature(function)[0]
        names = {i: slot.names for (i, _), slot in zip(tensors_in(types), tensors, strict=True)}
        if function.parent == module.operation:
            found[name] = [Slot(type, names.get(i, [])) for i, type in enumerate(types)]
    return found


def _fitted(reader: Reader, type: Type) -> Array:
    """Nothing is converted. Raises TypeError with the rest of a sentence about the tensor."""
    array = reader()
    if not type.with_shape(array.shape).has_array or type.is_opaque:
        raise TypeError(f"cannot become a constant of type {type}")
    wanted = type.dtype.numpy
    # Bytes are how NumPy saves the types of ml_dtypes.
    if array.dtype.type is np.void and wanted.isbuiltin != 1 and array.itemsize == wanted.itemsize:
        array = array.view(wanted)
    if array.dtype.name != wanted.name:
        advice = "export the model in the checkpoint's type, and then use convert-precision"
        raise TypeError(
            f"holds {element_type_of(array.dtype)}, but the argument is {type}; {advice}"
        )
    if not type.may_equal(type.with_shape(array.shape)):
        hint = ", which is its transpose" * (array.shape[::-1] == type.shape)
        raise TypeError(f"has shape {list(array.shape)}, but the argument is {type}{hint}")
    return array.astype(wanted, copy=False)
