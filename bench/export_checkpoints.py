"""Export three models from the Hugging Face hub without their weights: export_checkpoints.py FOLDER

Each gets NAME.mlir, a link to its checkpoint, the names of the arguments in that checkpoint, real
inputs with PyTorch's outputs, and ONNX models in f32, f16 and 8 bits. It needs
torch, torch-mlir, transformers, onnx, onnxscript, onnxruntime and scikit-image, and not hlo-opt.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import skimage
import torch
import transformers
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.float16 import convert_float_to_float16
from safetensors import safe_open
from torch_mlir import fx

SENTENCES = ["The quick brown fox jumps over the lazy dog, and then it runs into the woods.", "Hi."]
PROMPT = "The capital of France is Paris, and the capital of Germany is Berlin. " * 5
CACHED = 63


class Model(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        self.pretrained = pretrained

    def forward(self, *inputs: Any) -> Any:
        return self.pretrained(*inputs)[0]


class DecodeStep(Model):
    def forward(self, token: Any, keys: Any, values: Any) -> Any:  # type: ignore[override]
        cache = transformers.DynamicCache()
        for layer in range(len(keys)):
            cache.update(keys[layer], values[layer], layer)
        return self.pretrained(token, past_key_values=cache).logits


def minilm(hub: str) -> tuple[Model, dict[str, Any]]:
    """Two sentences, padded to 64 tokens."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(hub)
    tokens = tokenizer(SENTENCES, padding="max_length", max_length=64, return_tensors="pt")
    model = transformers.AutoModel.from_pretrained(hub, attn_implementation="eager")
    return Model(model), {name: tokens[name].int() for name in ("input_ids", "attention_mask")}


def resnet50(hub: str) -> tuple[Model, dict[str, Any]]:
    """A photograph of a cat."""
    photo = skimage.transform.resize(skimage.data.chelsea()[:, 75:375], (224, 224))
    pixels = ((photo - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).transpose(2, 0, 1)[None]
    model = transformers.AutoModelForImageClassification.from_pretrained(hub)
    return Model(model), {"pixel_values": torch.tensor(pixels).float().contiguous()}


def distilgpt2(hub: str) -> tuple[Model, dict[str, Any]]:
    """One token, after a prompt that is in the cache."""
    ids = transformers.AutoTokenizer.from_pretrained(hub)(PROMPT, return_tensors="pt").input_ids
    model = transformers.AutoModelForCausalLM.from_pretrained(hub, attn_implementation="eager")
    layers = model(ids[:, :CACHED]).past_key_values.layers
    cache = {name: torch.stack([getattr(x, name) for x in layers]) for name in ("keys", "values")}
    return DecodeStep(model), {"token": ids[:, CACHED : CACHED + 1].int(), **cache}


MODELS = {
    minilm: "sentence-transformers/all-MiniLM-L6-v2",
    resnet50: "microsoft/resnet-50",
    distilgpt2: "distilbert/distilgpt2",
}


def to_onnx(model: Model, inputs: dict[str, Any], stem: Path) -> None:
    torch.onnx.export(model, (*inputs.values(),), f"{stem}.f32.onnx", external_data=False)
    exported = onnx.load(f"{stem}.f32.onnx")
    del exported.graph.value_info[:]  # The quantiser transposes weights, and trips over these.
    quantize_dynamic(exported, f"{stem}.i8.onnx", per_channel=True, weight_type=QuantType.QInt8)
    halved = convert_float_to_float16(onnx.load(f"{stem}.f32.onnx"), keep_io_types=True)
    onnx.save(halved, f"{stem}.f16.onnx")


class Functional(torch.nn.Module):  # type: ignore[misc]
    """Takes the weights that `names` lists as its last arguments."""

    def __init__(self, model: Model, names: list[str]) -> None:
        super().__init__()
        self.held, self.names = [model], names  # In a list, its parameters are not ours.

    def forward(self, inputs: Any, weights: Any) -> Any:
        state = {f"pretrained.{name}": w for name, w in zip(self.names, weights, strict=True)}
        return torch.func.functional_call(self.held[0], state, tuple(inputs))


def to_stablehlo(model: Model, inputs: dict[str, Any], checkpoint: str, stem: Path) -> None:
    """What the checkpoint lacks, such as a table of positions, becomes a constant."""
    state, stored = model.pretrained.state_dict(), safe_open(checkpoint, "numpy")  # type: ignore[no-untyped-call]
    names = [name for name in stored.offset_keys() if name in state]  # type: ignore[no-untyped-call]
    weights = [state[name] for name in names]
    exported = fx.export_and_import(
        Functional(model, names), [*inputs.values()], weights, output_type="stablehlo"
    )
    stem.with_suffix(".mlir").write_text(str(exported), "utf-8")
    lines = (f'arg{i} = "{name}"\n' for i, name in enumerate(names, len(inputs)))
    stem.with_suffix(".toml").write_text("".join(lines), "utf-8")


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    torch.set_grad_enabled(False)
    for load, hub in MODELS.items():
        (model, inputs), stem = load(hub), folder / load.__name__
        checkpoint = hf_hub_download(hub, "model.safetensors")
        stem.with_suffix(".safetensors").unlink(missing_ok=True)
        stem.with_suffix(".safetensors").symlink_to(checkpoint)
        np.savez(f"{stem}.inputs.npz", **inputs)
        np.savez(f"{stem}.outputs.npz", model.eval()(*inputs.values()))
        to_stablehlo(model, inputs, checkpoint, stem)
        to_onnx(model, inputs, stem)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
