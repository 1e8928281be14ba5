"""The parts of a partitioned program, each as a module of its own."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from jaxlib.mlir import ir

from hlo_opt.cost.parts import MARK
from hlo_opt.ir.attributes import symbols_in
from hlo_opt.ir.bindings import walk
from hlo_opt.ir.constants import read_entry
from hlo_opt.ir.diagnostics import INPUT, HloError, native_errors
from hlo_opt.ir.symbols import symbol_name
from hlo_opt.ir.writing import PrintOptions, replacing, to_text
from hlo_opt.support.usage import UsageError

NO_PARTS = "the program has no parts to write; partition{target=T} makes them of what T takes"


def parts_of(module: ir.Module, printing: PrintOptions, source: str = INPUT) -> dict[str, str]:
    """The text of each part, by its name."""
    texts, folded = {}, set()
    for holder in (holders := [module.operation]):
        ops = [op.operation for op in holder.regions[0].blocks[0]]
        holders += [op for op in ops if op.name == "builtin.module"]
        symbols = {symbol_name(op): op for op in ops if "sym_name" in op.attributes}
        for name, op in symbols.items():
            if op.name == "func.func" and MARK in op.attributes:
                if not re.fullmatch(r"\w{1,200}", name, re.ASCII) or name.lower() in folded:
                    rule = "letters, digits and _, and differ from the others in more than case"
                    raise HloError(f"the name of a part must be made of {rule}", at=op)
                folded.add(name.lower())
                texts[name] = to_text(_alone(op, holder, symbols), printing, source).decode()
    return texts


def _alone(
    part: ir.Operation, holder: ir.Operation, symbols: Mapping[str, ir.Operation]
) -> ir.Module:
    """With the part as `main`, and the functions and meshes that it needs."""
    module = ir.Module.create(holder.location)
    for name in holder.attributes:
        module.operation.attributes[name] = read_entry(holder.attributes, name)
    module.operation.attributes["sym_name"] = part.attributes["sym_name"]
    needed, point = [symbol_name(part)], ir.InsertionPoint(module.body)
    for name in needed:
        copy = symbols[name].clone(point)
        if copy.operation.name == "func.func":
            copy.attributes["sym_visibility"] = ir.StringAttr.get("private")
        needed += [n for n in _referred(copy.operation) if n in symbols and n not in needed]
    main = module.body.operations[0].attributes
    main["sym_name"], main["sym_visibility"] = map(ir.StringAttr.get, ("main", "public"))
    for name in {MARK, "no_inline"}.intersection(main):
        del main[name]
    with native_errors():
        module.operation.verify()
    return module


def _referred(function: ir.Operation) -> Iterable[str]:
    tables = (op.attributes for op in walk(function))
    attributes = [read_entry(t, name) for t in tables for name in t if name != "value"]
    return dict.fromkeys(symbols_in(attributes))


def save_parts(parts: Mapping[str, str], folder: Path, spared: Iterable[Path]) -> None:
    """Writes all of them or none. The `spared` files are those that the run reads or writes."""
    paths = {folder / f"{name}.mlir": text for name, text in parts.items()}
    for other in spared:
        if path := next((path for path in paths if _is_same(path, other)), None):
            raise UsageError(
                f"the part {path} would replace {other}; give the parts another folder"
            )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as replacements:
            for path, text in paths.items():
                with replacements.enter_context(replacing(path)) as stream:
                    stream.write(text.encode())
    except OSError as error:
        raise HloError(f"cannot write the parts to {folder}: {error.strerror}") from None


def _is_same(a: Path, b: Path) -> bool:
    if os.path.exists(a) and os.path.exists(b):
        return os.path.samefile(a, b)
    return os.path.realpath(a) == os.path.realpath(b)
