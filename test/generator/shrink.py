"""Makes a failing program small, while it stays valid and free of undefined behaviour."""

import time
from dataclasses import replace

from .program import mentions
from .tensors import DYNAMIC


def shrink(program, fails, seconds=20):
    deadline = time.monotonic() + seconds
    while True:
        for candidate in map(_pruned, _candidates(program)):
            if time.monotonic() > deadline:
                return program
            if _size(candidate) < _size(program) and fails(candidate):
                program = candidate
                break
        else:
            return program


def _size(program):
    return len(program.statements), len(program.results), len(program.text)


def _candidates(program):
    defined = {value for statement in program.statements for value in statement.results}
    free = [value for value in program.free if value in defined]
    for value in free:
        yield replace(program, results=(value,), result_sharding="")
    for value in program.results:
        if others := tuple(result for result in program.results if result is not value):
            yield replace(program, results=others)
    for statement in reversed(program.statements):
        # A new dynamic argument would not be tied to the size of the others.
        if all(value in free and DYNAMIC not in value.shape for value in statement.results):
            rest = tuple(other for other in program.statements if other is not statement)
            yield replace(program, arguments=program.arguments + statement.results, statements=rest)
    yield program


def _pruned(program):
    """Without the statements, arguments and symbols that the results do not need."""
    needed, statements = {result.name for result in program.results}, []
    for statement in reversed(program.statements):
        if any(value.name in needed for value in statement.results):
            statements.insert(0, statement)
            needed |= mentions(statement.text)
    for name, text in reversed(program.symbols.items()):
        needed |= mentions(text) if name in needed else set()
    return replace(
        program,
        arguments=tuple(value for value in program.arguments if value.name in needed),
        statements=tuple(statements),
        symbols={name: text for name, text in program.symbols.items() if name in needed},
    )
