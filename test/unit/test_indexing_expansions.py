"""Random gathers, scatters and select_and_scatters keep their values when expanded for IREE."""

import random
import subprocess
import sys

import numpy as np
import pytest

INDEX_TYPES = ["i8", "i32", "i32", "i64", "ui8", "ui32", "ui64"]
VALUE_TYPES = ["f32", "i32", "ui8", "i16"]


def tensor(shape, dtype):
    return f"tensor<{''.join(f'{n}x' for n in shape)}{dtype}>"


def array(values):
    return f"array<i64{': ' if values else ''}{', '.join(map(str, values))}>"


def subset(rng, items):
    return [item for item in items if rng.random() < 0.5]


class Indexing:
    """Dimension numbers, which gather and scatter share under different names."""

    def __init__(self, rng):
        self.shape = [rng.randint(1, 4) for _ in range(rng.randint(1, 4))]
        dims = range(len(self.shape))
        self.batching = subset(rng, subset(rng, dims[1:]))
        free = [d for d in dims if d not in self.batching]
        self.mapped = rng.sample(free, rng.randint(1, len(free)))
        self.collapsed = subset(rng, free)
        self.sizes = [1] * len(dims)
        windowed = [d for d in free if d not in self.collapsed]
        for d in windowed:
            self.sizes[d] = rng.choice([self.shape[d], rng.randint(1, self.shape[d])])

        axes = [(d, self.shape[d]) for d in self.batching]
        axes += [(None, rng.randint(1, 4)) for _ in range(rng.randint(0, 2))]
        rng.shuffle(axes)
        self.slices = [n for _, n in axes]
        self.vector = rng.randint(0, len(axes))
        if len(self.mapped) > 1 or self.vector < len(axes) or rng.random() < 0.5:
            axes.insert(self.vector, (None, len(self.mapped)))
        self.index_shape = [n for _, n in axes]
        self.index_batching = [[d for d, _ in axes].index(d) for d in self.batching]
        self.window = sorted(rng.sample(range(len(self.slices) + len(windowed)), len(windowed)))
        for place, d in zip(self.window, windowed, strict=True):
            self.slices.insert(place, self.sizes[d])

        dtype = rng.choice(INDEX_TYPES)
        self.index_type = tensor(self.index_shape, dtype)
        # The interpreter reads an unsigned index as signed, so those keep their top bit clear.
        top = 2 ** (int(dtype.lstrip("ui")) - 1) - 1
        far = [4, top, top // 2 + 2] + [-1, -2, -top - 1] * dtype.startswith("i")
        self.indices = self._literal(
            self.index_shape, lambda: rng.choice([0, 0, 1, 1, 2] * 4 + far)
        )

    def _literal(self, shape, draw):
        return [self._literal(shape[1:], draw) for _ in range(shape[0])] if shape else draw()

    def move_cut_windows_inside(self):
        """Leaves each window wholly inside or wholly outside."""
        indices = np.array(self.indices, object)
        for place in np.ndindex(indices.shape):
            d = self.mapped[place[self.vector] if self.vector < len(place) else 0]
            if -self.sizes[d] < indices[place] < self.shape[d]:
                indices[place] = min(max(indices[place], 0), self.shape[d] - self.sizes[d])
        self.indices = indices.tolist()

    def index_ops(self):
        """The barrier hides the indices from both compilers."""
        return f"""%known = stablehlo.constant dense<{self.indices}> : {self.index_type}
          %i = stablehlo.optimization_barrier %known : {self.index_type}"""


def gather(rng):
    g, dtype = Indexing(rng), rng.choice(VALUE_TYPES)
    x, result = tensor(g.shape, dtype), tensor(g.slices, dtype)
    text = f"""{g.index_ops()}
      %r = "stablehlo.gather"(%a0, %i) {{slice_sizes = {array(g.sizes)},
        dimension_numbers = #stablehlo.gather<offset_dims = {g.window},
          collapsed_slice_dims = {g.collapsed}, operand_batching_dims = {g.batching},
          start_indices_batching_dims = {g.index_batching}, start_index_map = {g.mapped},
          index_vector_dim = {g.vector}>}} : ({x}, {g.index_type}) -> {result}"""
    return [x], text, [result]


def scatter(rng, cut_windows=False):
    s, dtype, n = Indexing(rng), rng.choice(VALUE_TYPES), rng.choice([1, 1, 1, 2])
    if not cut_windows:  # The interpreter keeps the part that is inside; XLA and we do not.
        s.move_cut_windows_inside()
    x, update, scalar = (tensor(shape, dtype) for shape in (s.shape, s.slices, []))
    operands = [f"%a{k}" for k in range(2 * n)]
    operands.insert(n, "%i")
    op = rng.choice(["maximum", "minimum"] if dtype == "f32" else ["add", "subtract", "maximum"])
    text = f"""{s.index_ops()}
      %r:{n} = "stablehlo.scatter"({", ".join(operands)}) ({{
        ^bb0({", ".join(f"%p{k}: {scalar}" for k in range(2 * n))}):
          %v = stablehlo.{op} %p0, %p{2 * n - 1} : {scalar}
          stablehlo.return {", ".join([rng.choice(["%v", "%v", f"%p{n}"]), "%v"][:n])}
            : {", ".join([scalar] * n)}
        }}) {{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = {s.window},
          inserted_window_dims = {s.collapsed}, input_batching_dims = {s.batching},
          scatter_indices_batching_dims = {s.index_batching},
          scatter_dims_to_operand_dims = {s.mapped}, index_vector_dim = {s.vector}>}}
        : ({", ".join([x] * n + [s.index_type] + [update] * n)}) -> ({", ".join([x] * n)})"""
    return [x] * n + [update] * n, text, [x] * n


def select_and_scatter(rng):
    dtype = rng.choice(VALUE_TYPES)
    shape = [rng.randint(2, 5) for _ in range(rng.randint(1, 4))]
    sizes = [rng.randint(1, min(n, 3)) for n in shape]
    strides = [rng.randint(1, 3) for _ in shape]
    padding = [[rng.randrange(size), rng.randrange(size)] for size in sizes]
    slides = zip(shape, sizes, strides, padding, strict=True)
    windows = [(n + sum(pad) - size) // stride + 1 for n, size, stride, pad in slides]
    x, source, scalar = (tensor(dims, dtype) for dims in (shape, windows, []))
    text = f"""%zero = stablehlo.constant dense<{"0.0" if dtype == "f32" else 0}> : {scalar}
      %r = "stablehlo.select_and_scatter"(%a0, %a1, %zero) ({{
        ^bb0(%p: {scalar}, %q: {scalar}):
          %v = stablehlo.compare {rng.choice(["GE", "GT", "LE", "LT"])}, %p, %q
            : ({scalar}, {scalar}) -> tensor<i1>
          stablehlo.return %v : tensor<i1>
        }}, {{
        ^bb0(%p: {scalar}, %q: {scalar}):
          %v = stablehlo.{"maximum" if dtype == "f32" else "add"} %p, %q : {scalar}
          stablehlo.return %v : {scalar}
        }}) {{window_dimensions = {array(sizes)}, window_strides = {array(strides)},
          padding = dense<{padding}> : tensor<{len(shape)}x2xi64>}}
        : ({x}, {source}, {scalar}) -> {x}"""
    return [x, source], text, [x]


def function(name, arguments, text, results):
    parameters = ", ".join(f"%a{k}: {type}" for k, type in enumerate(arguments))
    values, types = ", ".join(f"%r#{k}" for k in range(len(results))), ", ".join(results)
    return f"func.func @{name}({parameters}) -> ({types}) {{\n{text}\nreturn {values} : {types}\n}}"


def check(folder, make, seeds, engine):
    before = folder / "before.mlir"
    before.write_text("\n".join(function(f"seed{n}", *make(random.Random(n))) for n in seeds))
    options = ["--pipeline=expand{target=iree},check-target{target=iree}", "--check-equivalence"]
    command = [sys.executable, "-m", "hlo_opt", before, *options, f"--engine={engine}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("make", "count"), [(gather, 20), (scatter, 50), (select_and_scatter, 8)])
def test_in_the_interpreter(tmp_path, make, count):
    check(tmp_path, make, range(count), "interpreter")


def test_windows_partly_outside_on_xla(tmp_path):
    check(tmp_path, lambda rng: scatter(rng, cut_windows=True), range(20), "xla")


@pytest.mark.iree
@pytest.mark.parametrize("make", [gather, scatter, select_and_scatter])
def test_on_iree(tmp_path, make):
    check(tmp_path, make, [0, 1, 9], "interpreter,iree")
