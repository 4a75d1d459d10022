"""A converted model on the CPU, without PyTorch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from topics.cores import map_on_cores


class OnnxModel:
    """One text at a time on each core: there is no padding, and a vector does not depend on the texts beside it."""

    def __init__(self, folder: Path, tokens: int) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(tokens)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # On the CPU the fused SkipLayerNormalization is several times as slow as the two steps it replaces.
        self.session = onnxruntime.InferenceSession(
            folder / "model.onnx", options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        ids = [np.array([text.ids], np.int64) for text in self.tokenizer.encode_batch_fast(list(texts))]
        return np.concatenate(map_on_cores(lambda one: self.session.run(None, {"ids": one})[0], ids))
