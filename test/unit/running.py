"""Runs a program on NumPy arrays, for tests that compare it with a reference of their own."""

from importlib import import_module

from jaxlib.mlir import ir

from hlo_opt.check.interface import pack, unpack
from hlo_opt.check.prepare import prepare
from hlo_opt.check.program import Program
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.types import tensor


def run(text, *inputs, engine="interpreter"):
    """The results of `@main`, whose dynamic extents are taken from `inputs`."""
    with new_context():
        program = Program.of(ir.Module.parse(text))
    assert not program.custom_calls, "a made-up function would stand in for these"
    arguments = zip(inputs, program.functions["main"], strict=True)
    types = [tensor(array.shape, type.dtype) for array, type in arguments]
    prepared = prepare(program.bytecode, "main", types)
    main = import_module(f"hlo_opt.check.engines.{engine}").load(prepared.bytecode)
    return unpack(main(pack(inputs, prepared.arguments)), prepared.results)


def exported(function, *inputs):
    """Its text, with what it closes over as constants. Lowering may make arguments of those."""
    jax = import_module("jax")
    return jax.export.export(jax.jit(function))(*inputs).mlir_module()
