"""Export three models from the Hugging Face hub as StableHLO and ONNX: export_pretrained.py FOLDER

It needs torch, torch-mlir, torchax, transformers, onnx and onnxscript, and not hlo-opt.
"""

import sys
from pathlib import Path
from typing import Any

import jax
import torch
import torchax
import transformers
from torch_mlir import fx


class FirstOutput(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, x: Any) -> Any:
        return self.model(x)[0]


def with_torch_mlir(model: Any, x: Any) -> bytes:
    return str(fx.export_and_import(model, x, output_type="stablehlo")).encode()


def with_torchax(model: Any, x: Any) -> bytes:
    weights, function = torchax.extract_jax(model)
    bound = jax.jit(lambda x: function(weights, (x,)))
    return jax.export.export(bound)(x.numpy()).mlir_module().encode()


def main(folder: Path) -> None:
    load, ids = transformers.AutoModel.from_pretrained, torch.ones(1, 128, dtype=torch.int64)
    resnet = transformers.AutoModelForImageClassification.from_pretrained("microsoft/resnet-50")
    models = {
        "minilm": (load("sentence-transformers/all-MiniLM-L6-v2"), ids, with_torch_mlir),
        "resnet50": (resnet, torch.ones(1, 3, 224, 224), with_torch_mlir),
        "whisper_tiny": (
            load("openai/whisper-tiny").encoder,
            torch.ones(1, 80, 3000),
            with_torchax,
        ),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, (pretrained, x, export) in models.items():
        model = FirstOutput(pretrained).eval()
        with torch.no_grad():
            torch.onnx.export(model, (x,), folder / f"{name}.onnx", external_data=False)
            (folder / f"{name}.mlir").write_bytes(export(model, x))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
