"""Exports the functions of `sweep_functions.txt` from JAX, and runs each on IREE.

Each runs as exported, and after `precompile{target=iree}`. One with symbolic sizes is compiled
once and runs at two sets of sizes. Exits 1 if one is wrong, or fails after hlo-opt took it.
"""

import argparse
import hashlib
import pickle
import re
import sys
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from hlo_opt import Array, OptimizeError, optimize
from hlo_opt.check.worker import CannotCheck, Worker

T = TypeVar("T")
RIGHT, REFUSED, FAILS, WRONG = "right", "refused", "fails", "wrong"
NO_EXPORT = "not exported"
OUTCOMES = RIGHT, REFUSED, FAILS, WRONG, NO_EXPORT
SECONDS = 60
SIZES = {"b": 4, "n": 5}, {"b": 7, "n": 2}
SHAPES = {
    "x y p u m j": "b,6", "v w": "6", "i": "b", "a c s": "4,4", "aa ss": "b,4,4", "t": "6,4",
    "img": "b,6,6,3", "kernel": "3,3,3,2", "seq": "b,n,8", "ids": "b,n", "table": "6,8", "key": "2",
}  # fmt: skip
"""The variables. `p` is positive, `u` is between 0 and 1, `m` is a mask, `i`, `j` and `ids` are
indices, `a` and `aa` are well conditioned, and `s` and `ss` are positive definite."""
VARIABLES = {name: shape for names, shape in SHAPES.items() for name in names.split()}
TOLERANCES = {"float64": 1e-9, "float32": 2e-4, "float16": 1e-2, "bfloat16": 5e-2}
"""Relative to each value, plus a tenth of that relative to the largest. Integers must be equal."""


class Case(NamedTuple):
    source: str
    dtype: str
    is_symbolic: bool

    def __str__(self) -> str:
        return f"{'symbolic ' * self.is_symbolic}{self.dtype} {self.source}"


class Export(NamedTuple):
    text: str
    inputs: list[list[Array]]
    wanted: list[list[Array]]
    """For each set of sizes."""


def cases() -> Iterator[Case]:
    for line in Path(__file__).with_name("sweep_functions.txt").read_text().splitlines():
        if line.startswith("["):
            words = line.strip("[]").split()
        elif line and not line.startswith("#"):
            yield from (Case(line, w, "symbolic" in words) for w in words if w != "symbolic")


def draw(name: str, dtype: np.dtype[Any], sizes: dict[str, int]) -> Array:
    random = np.random.default_rng(list(name.encode()))
    shape = [sizes.get(n) or int(n) for n in VARIABLES[name].split(",")]
    if name in ("i", "j", "ids", "key"):
        return random.integers(0, 4 if name == "i" else 6, shape, "u4" if name == "key" else "i4")
    if name == "m":
        return random.random(shape) < 0.6
    if dtype.kind in "iu":
        return random.integers(1 if name == "p" else -9, 10, shape).astype(dtype)
    if name in ("p", "u"):
        return (random.uniform(0.05, 0.95, shape) * (3 if name == "p" else 1)).astype(dtype)
    x = random.normal(size=shape) + (1j * random.normal(size=shape) if dtype.kind == "c" else 0)
    if name in ("s", "ss"):
        x = x @ x.conj().mT
    return np.asarray(x + 3 * np.eye(4) if name in ("a", "aa", "s", "ss") else x).astype(dtype)


def export(case: Case) -> Export:
    import jax
    from jax.scipy import linalg, special, stats

    def grad(function: Callable[[Any], Any]) -> Any:
        return jax.grad(lambda x: (abs(function(x)) ** 2).sum())

    modules = jax, jax.image, jax.lax, jax.nn, jax.random, linalg, special, stats
    scope: dict[str, Any] = {module.__name__.rpartition(".")[2]: module for module in modules}
    scope |= {"jnp": jax.numpy, "grad": grad, "len": lambda x: x.shape[0]}
    names = [name for name in VARIABLES if re.search(rf"(?<![\w.]){name}\b", case.source)]

    def function(*arrays: Any) -> Any:
        given = dict(zip(names, arrays, strict=True))
        given |= {"key": jax.random.wrap_key_data(given["key"])} if "key" in given else {}
        return jax.tree.leaves(eval(case.source, scope | given))

    dtype, jitted = jax.numpy.dtype(case.dtype), jax.jit(function, keep_unused=True)
    inputs = [[draw(n, dtype, sizes) for n in names] for sizes in SIZES[: 1 + case.is_symbolic]]
    with jax.enable_x64(case.dtype in ("float64", "int64", "complex128")):
        if case.is_symbolic:
            specs = jax.export.symbolic_args_specs(inputs[0], [VARIABLES[n] for n in names])
            text = jax.export.export(jitted)(*specs).mlir_module()
        else:
            text = jitted.lower(*inputs[0]).as_text()
        return Export(text, inputs, [list(map(np.asarray, jitted(*x))) for x in inputs])


def precompile(text: str) -> tuple[str, str]:
    """The output, or else why there is none."""
    try:
        return optimize(text, "precompile{target=iree}").text, ""
    except OptimizeError as error:
        return "", str(error)


def run_on_iree(text: str, inputs: Sequence[Sequence[Array]]) -> list[list[Array]]:
    from hlo_opt.check.engines import iree

    main = iree.load(text.encode())
    return [list(main(arrays)) for arrays in inputs]


def difference(got: Array, wanted: Array, dtype: str) -> str:
    if (got.shape, got.dtype) != (wanted.shape, wanted.dtype):
        return f"gives {got.dtype}{list(got.shape)} for {wanted.dtype}{list(wanted.shape)}"
    is_close = got == wanted
    if wanted.real.dtype.name in TOLERANCES:
        rtol = max(TOLERANCES[wanted.real.dtype.name], TOLERANCES.get(dtype, 0))
        got, wanted = got.astype(complex), wanted.astype(complex)
        scale = abs(wanted[np.isfinite(wanted)]).max(initial=0)
        is_close = np.isclose(got, wanted, rtol, rtol * scale / 10, equal_nan=True)
    return "" if is_close.all() else f"gives {got[~is_close][0]} for {wanted[~is_close][0]}"


class Sweep(threading.local):
    """Each thread has a process for JAX, one for hlo-opt, and one for IREE, which may crash."""

    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.workers = defaultdict[object, Worker](Worker)

    def outcome(self, case: Case, is_precompiled: bool) -> tuple[str, str]:
        try:
            text, inputs, wanted = self._cached(export, case)
        except CannotCheck as error:
            return NO_EXPORT, str(error)
        try:
            if is_precompiled:
                text, refusal = self.workers[precompile].call(SECONDS, precompile, text)
                if refusal:
                    return REFUSED, refusal
            got = self._cached(run_on_iree, text, inputs)
        except CannotCheck as error:
            return FAILS, str(error)
        pairs = zip(chain(*got), chain(*wanted), strict=True)
        problem = next(filter(None, (difference(*pair, case.dtype) for pair in pairs)), "")
        return WRONG if problem else RIGHT, problem

    def _cached(self, function: Callable[..., T], *arguments: Any) -> T:
        path = self.cache / hashlib.sha256(repr(arguments).encode()).hexdigest()
        if not path.exists():
            path.write_bytes(
                pickle.dumps(self.workers[function].call(SECONDS, function, *arguments))
            )
        return pickle.loads(path.read_bytes())  # type: ignore[no-any-return]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression that chooses cases")
    parser.add_argument(
        "--all-symbolic",
        action="store_true",
        help="give the static f32 cases a symbolic batch, where JAX can",
    )
    parser.add_argument("--side", choices=["exported", "precompiled"], help="run only this one")
    parser.add_argument("--cache", type=Path, help="a folder that keeps JAX's and IREE's results")
    parser.add_argument("-j", "--jobs", type=int, default=2)
    args = parser.parse_args()
    chosen = [case for case in cases() if re.search(args.only, str(case))]
    if args.all_symbolic:
        batched = "|".join(name for name, shape in VARIABLES.items() if "b" in shape)
        chosen = [
            case._replace(is_symbolic=True)
            for case in chosen
            if case[1:] == ("float32", False) and re.search(rf"\b({batched})\b", case.source)
        ]
    counts = Counter[tuple[str, bool, str]]()
    sides = [args.side] if args.side else ["exported", "precompiled"]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        (cache := args.cache or Path(scratch)).mkdir(exist_ok=True)
        sweep = Sweep(cache)
        for side in sides:
            flags = [side == "precompiled"] * len(chosen)
            found = pool.map(lambda *given: sweep.outcome(*given), chosen, flags)
            for case, (outcome, why) in zip(chosen, found, strict=True):
                counts[side, case.is_symbolic, outcome] += 1
                if outcome != RIGHT:
                    print(f"{side}, {outcome}: {case}\n    {why.strip()[:300]!r}", flush=True)
    print(f"\n| Shapes | Functions | Programs | | {' | '.join(map(str.capitalize, OUTCOMES))} |")
    print("|---|--:|--:|---|" + "--:|" * len(OUTCOMES))
    for is_symbolic, shapes in enumerate(["Static", "Symbolic"]):
        sources = [case.source for case in chosen if case.is_symbolic == is_symbolic]
        for side in sides:
            row = [counts[side, bool(is_symbolic), outcome] for outcome in OUTCOMES]
            print(f"| {shapes}", len(set(sources)), len(sources), side, *row, sep=" | ", end=" |\n")
    return any(side == "precompiled" and outcome in (FAILS, WRONG) for side, _, outcome in counts)


if __name__ == "__main__":
    import sweep  # A worker finds a function by the name of its module.

    sys.exit(sweep.main())
