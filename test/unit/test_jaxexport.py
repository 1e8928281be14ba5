"""Reading and writing `jax.export.Exported`. The calls run in one process that has JAX."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from commands import write
from safetensors.numpy import save_file

CASES = Path(__file__).with_name("jaxexport_cases.py")


def test_calls_of_optimised_exports(tmp_path):
    """XLA's threads must not start in this process, which forks."""
    settings = {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "2"}
    command = [sys.executable, "-m", "pytest", "-q", "--basetemp", tmp_path, CASES]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("flags", [["-o", "out.jaxexport"], ["--emit=jaxexport"]])
def test_other_inputs_cannot_become_one(cli, flags):
    code, out, err = cli("in.mlir", *flags)
    assert (code, out) == (2, "")
    assert "only a serialised jax.export.Exported" in err
    assert not Path("out.jaxexport").exists()


def test_weights_are_not_taken_for_a_program(cli):
    save_file({"w": np.ones(3)}, "w.safetensors")
    np.save("w.npy", np.ones(3))
    write("w.irpa", "IRPA\0\0\0\0")
    write("w.json", json.dumps({"metadata": {"total_size": 24}, "weight_map": {}}, indent=2))
    kinds = {"safetensors": "safetensors file", "npy": "NumPy", "irpa": "IREE", "json": "index"}
    for suffix, what in kinds.items():
        code, _, err = cli(f"w.{suffix}")
        assert code == 1
        assert what in err and "--bind-weights" in err
