"""Measures the peak memory of all the processes of hlo-equiv, on Linux."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click

GOAL = 4.0
LAYERS = 16


def model(width: int, dtype: str, layers: int, is_rounded: bool) -> str:
    """Dense layers, or with none an elementwise op. One more rounding makes the check measure."""
    weight, x = f"tensor<{width}x{width}x{dtype}>", f"tensor<4x{width}x{dtype}>"
    if not layers:
        body = f"%y = stablehlo.tanh %x : {weight}\nreturn %y : {weight}"
        return f"func.func @main(%x: {weight}) -> {weight} {{\n{body}\n}}"
    step = "stablehlo.multiply %third, %three" if is_rounded else "stablehlo.convert %x"
    lines = [
        f"%three = stablehlo.constant dense<3.0> : {x}",
        f"%third = stablehlo.divide %x, %three : {x}",
        f"%x0 = {step} : {x}",
    ]
    for i in range(layers):
        dot = f"stablehlo.dot_general %x{i}, %w{i}, contracting_dims = [1] x [0]"
        lines += [
            f"%d{i} = {dot} : ({x}, {weight}) -> {x}",
            f"%x{i + 1} = stablehlo.tanh %d{i} : {x}",
        ]
    arguments = ", ".join([f"%x: {x}", *(f"%w{i}: {weight}" for i in range(layers))])
    body = "\n".join([*lines, f"return %x{layers} : {x}"])
    return f"func.func @main({arguments}) -> {x} {{\n{body}\n}}"


def resident(pid: int) -> int:
    """The bytes of a process and its descendants."""
    with suppress(OSError):
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096
        return own + sum(resident(int(child)) for child in children)
    return 0


def peak(width: int, dtype: str, layers: int) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, name) for name in ("before.mlir", "after.mlir")]
        for is_rounded, path in enumerate(paths):
            path.write_text(model(width, dtype, layers, bool(is_rounded)))
        code = "from hlo_opt.cli import hlo_equiv; hlo_equiv()"
        command = [sys.executable, "-c", code, "--engine=xla", "--timeout=600", *map(str, paths)]
        process, most = subprocess.Popen(command), 0
        while process.poll() is None:
            most = max(most, resident(process.pid))
            time.sleep(0.01)
    if process.returncode:
        raise click.ClickException(f"hlo-equiv exited with {process.returncode}")
    return most


@click.command()
@click.option("--mib", default=256, show_default=True, help="The size of the arguments.")
def main(mib: int) -> None:
    """The peak on a tiny program, which is that of Python and XLA themselves, is taken off."""
    base, worst = peak(8, "f32", LAYERS), 0.0
    click.echo(f"A tiny program takes {base >> 20} MiB")
    for dtype, size, layers in (("f32", 4, LAYERS), ("bf16", 2, LAYERS), ("f32", 4, 0)):
        width = int(((mib << 20) / size / max(layers, 1)) ** 0.5)
        worst = max(worst, ratio := (peak(width, dtype, layers) - base) / (mib << 20))
        click.echo(f"{layers} layers of {dtype}: {ratio:.1f} times the arguments")
    sys.exit(worst > GOAL)


if __name__ == "__main__":
    main()
