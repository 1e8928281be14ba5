"""Every pipeline keeps its guarantees on generated programs."""

import pytest
from generator.moves import FAMILIES
from generator.properties import PIPELINES, Tally, reproducer, smallest, violation
from generator.strategy import for_each, programs
from jaxlib.mlir import ir

from hlo_opt.check.worker import Worker
from hlo_opt.ir.bindings import new_context

MAX_UNCHECKED = 0.2
MIN_CHANGED = 0.1


@pytest.fixture(scope="module")
def worker():
    with Worker() as worker:
        yield worker


@pytest.mark.parametrize("family", sorted(FAMILIES))
def test_generated_programs_are_valid(family):
    with new_context():
        for_each(programs([family]), 15, lambda program: ir.Module.parse(program.text))


@pytest.mark.parametrize("name", PIPELINES)
def test_pipeline_keeps_its_guarantees(name, worker):
    pipeline, tally, examples = PIPELINES[name], Tally(), []
    for_each(pipeline.programs(), pipeline.examples, examples.append)
    for program in examples:
        if failure := violation(program, pipeline, worker, tally):
            shrunk = smallest(program, failure, pipeline, worker)
            pytest.fail(reproducer(*shrunk, pipeline), pytrace=False)
    print(tally)
    assert tally.changed >= MIN_CHANGED * tally.programs, str(tally)
    assert tally.unchecked_share <= MAX_UNCHECKED, str(tally)
