"""A seeded part of the differential campaign."""

from collections import Counter

import pytest
from campaign import ALREADY, judged, program
from differential import AGREES, REFUSED, UNJUDGED

BATCH = 20


@pytest.mark.parametrize("engine", [pytest.param("iree", marks=pytest.mark.iree), "xla"])
@pytest.mark.parametrize(
    ("pipeline", "first"),
    [
        *(("precompile{target=ENGINE}", BATCH * n) for n in range(6)),
        ("optimize", 200),
        ("optimize", 220),
    ],
)
def test_batch(judges, engine, pipeline, first):
    seeds = range(first, first + BATCH)
    texts = [program(seed) for seed in seeds]
    results = dict(
        zip(seeds, judged(judges(engine), texts, pipeline.replace("ENGINE", engine)), strict=True)
    )
    harmless = (AGREES, ALREADY, REFUSED, UNJUDGED)
    assert {seed: r for seed, r in results.items() if r.outcome not in harmless} == {}
    assert Counter(result.outcome for result in results.values())[AGREES] >= BATCH * 0.6
