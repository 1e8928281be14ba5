"""Export three models from the Hugging Face hub as StableHLO and ONNX: export_pretrained.py FOLDER

It needs torch, torch-mlir, transformers, onnx and onnxscript, and not hlo-opt.
"""

import sys
from pathlib import Path
from typing import Any

import torch
import transformers
from torch_mlir import fx


class FirstOutput(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, x: Any) -> Any:
        return self.model(x)[0]


def main(folder: Path) -> None:
    load, ids = transformers.AutoModel.from_pretrained, torch.ones(1, 128, dtype=torch.int64)
    resnet = transformers.AutoModelForImageClassification.from_pretrained("microsoft/resnet-50")
    models = {
        "minilm": (load("sentence-transformers/all-MiniLM-L6-v2"), ids),
        "resnet50": (resnet, torch.ones(1, 3, 224, 224)),
        "whisper_tiny": (load("openai/whisper-tiny").encoder, torch.ones(1, 80, 3000)),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, (pretrained, x) in models.items():
        model = FirstOutput(pretrained).eval()
        for part in model.modules():  # torch-mlir takes only the buffers that would be saved.
            part._non_persistent_buffers_set.clear()
        with torch.no_grad():
            torch.onnx.export(model, (x,), folder / f"{name}.onnx", external_data=False)
            exported = fx.export_and_import(model, x, output_type="stablehlo")
        (folder / f"{name}.mlir").write_text(str(exported), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
