"""Turn a sentence-transformers model into an int8 ONNX graph, once, in a process of its own."""

import hashlib
import logging
import sys
import warnings
from pathlib import Path
from typing import Any

import torch
from sentence_transformers import SentenceTransformer

PROBES = ["A short one.", "Storm closes the harbour bridge as ferries stay in port", "央行宣布下调存款准备金率"]
LEAST_AGREEMENT = 0.97


def fingerprint(model: Any) -> str:
    """Tells models apart by their make and weights, whatever their name."""
    digest = hashlib.sha256(str([getattr(module, "pooling_mode", "") for module in model]).encode())
    for weights in model.parameters():
        flat = weights.detach().flatten()
        digest.update(flat[:: max(len(flat) // 1000, 1)].float().cpu().numpy().tobytes())
    return digest.hexdigest()


def convert(name: str, folder: Path) -> None:
    """Write `fingerprint`, and `model.onnx` with `tokenizer.json` if the graph gives the model's own vectors."""
    model = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager", "dtype": "float32"})
    (folder / "fingerprint").write_text(fingerprint(model))
    try:
        _export(model, folder)
    except Exception:  # a model of another make runs on PyTorch instead
        for path in folder.glob("model.onnx*"):
            path.unlink()
    finally:
        (folder / "float32.onnx").unlink(missing_ok=True)


class _OneText(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Any) -> Any:
        return self.model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})["sentence_embedding"]


def _export(model: Any, folder: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    from topics.embedding.onnx import OnnxModel

    expected = model.encode(PROBES, normalize_embeddings=True)
    transformer = model[0].auto_model
    if getattr(model[1], "pooling_mode", "") == "cls" and transformer.config.model_type in ("bert", "xlm-roberta"):
        # Only the first token is read out, so the last layer need not finish the others.
        last = transformer.encoder.layer[-1].attention.output
        last.register_forward_pre_hook(lambda _, states: tuple(state[:, :1] for state in states))
    torch.onnx.export(
        _OneText(model).eval(),
        (torch.tensor([model.tokenizer(PROBES[1])["input_ids"]]),),
        folder / "float32.onnx",
        input_names=["ids"],
        dynamic_axes={"ids": {1: "tokens"}},
        dynamo=False,
        opset_version=17,
    )
    # Seven-bit weights cannot overflow on CPUs without VNNI. External data is mapped, not read, on loading.
    quantize_dynamic(
        folder / "float32.onnx",
        folder / "model.onnx",
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        use_external_data_format=True,
    )
    model.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    got = torch.nn.functional.normalize(torch.from_numpy(OnnxModel(folder, 64).encode(PROBES))).numpy()
    if (got * expected).sum(axis=1).min() < LEAST_AGREEMENT:
        raise ValueError("the converted model gives other vectors")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    try:
        convert(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        print(str(error).strip().partition("\n")[0] or type(error).__name__)
        sys.exit(1)
