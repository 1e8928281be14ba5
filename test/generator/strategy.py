"""Programs as a hypothesis strategy."""

import hypothesis
from hypothesis import strategies as st

from . import families as _  # noqa: F401 - Importing the families registers their moves.
from .builder import Builder
from .moves import FAMILIES, advance
from .ops import convert
from .program import Program

GLUE = ("shapes", "elementwise")


def programs(families=(), finite=False):
    """Programs from these families, or from all. `finite` leaves out NaN and infinite constants.

    Hypothesis draws a seed for each move rather than each choice: it is far cheaper, and keeps
    the weights as they are written. `shrink.py` works on the program itself.
    """
    # Not `st.integers`, which mixes in the literals of whatever modules happen to be imported.
    seeds = st.tuples(*[st.booleans()] * 24).map(lambda bits: int.from_bytes(bytes(bits)))
    moves = st.lists(seeds, min_size=5, max_size=16)
    return st.builds(build, seeds, moves, st.just(tuple(families)), st.just(finite))


def for_each(strategy, count, action, seed=None):
    """Calls `action` on `count` examples, which depend only on the seed."""

    @hypothesis.settings(
        max_examples=count,
        derandomize=seed is None,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def run(example):
        action(example)

    (run if seed is None else hypothesis.seed(seed)(run))()


def build(seed, moves, families=(), finite=False, whole_bytes=False, commutative=False):
    """With `whole_bytes`, an odd number of 4-bit integers enters and leaves `@main` as bytes.

    With `commutative`, the bodies of all reductions are, as compilers take them to be.
    """
    # Hypothesis favours small numbers and near-copies, which must still give unrelated programs.
    b = Builder(repr((seed, moves)), families, finite, whole_bytes, commutative)
    if not families:
        # Two given ops meet far more often in a program that draws on few families.
        b.families = [*b.sample(sorted(FAMILIES), b.randint(1, 3)), *b.subset(GLUE)]
    for move in moves:
        b.seed(b.getrandbits(64) ^ move)
        advance(b)
    scope = b.scope
    results = [v for v in scope.pool[:-1] if b.chance(0.1 if v.used else 0.9)] + scope.pool[-1:]
    results = [convert(b, v, "i8") if b.travels_as_bytes(v.type) else v for v in results]
    is_sharded = b.annotated_ops and not b.uses_shardy
    return Program(
        tuple(scope.arguments),
        tuple(scope.statements),
        tuple(results),
        b.symbols,
        tuple(scope.pool),
        'mhlo.sharding = "{replicated}"' if is_sharded else "",
    )
