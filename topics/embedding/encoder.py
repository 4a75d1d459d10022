"""Any sentence-transformers model, by name or folder: on a GPU if there is one, else as int8 on the CPU."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from topics.errors import NewstreeError

TOKENS = 64
CONVERSION = 1


class Encoder:
    """Loads nothing until it is asked for a vector, so a day whose vectors are all stored needs no model."""

    def __init__(self, model: str) -> None:
        self.model = model

    @cached_property
    def fingerprint(self) -> str:
        """Names the space that the vectors lie in: the weights, and how much of a text they are shown."""
        return f"{(self.folder / 'fingerprint').read_text()[:24]}/{TOKENS}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Half-precision unit vectors, as they are stored."""
        vectors = self._encode(texts)
        return (vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)).astype(np.float16)

    @cached_property
    def folder(self) -> Path:
        """The converted model, made on first use. A model in a folder is converted again when its files change."""
        files = sorted(Path(self.model).resolve().rglob("*")) if Path(self.model).is_dir() else []
        stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files if path.is_file()]
        name = hashlib.sha256(repr((CONVERSION, stamps or self.model)).encode()).hexdigest()[:16]
        folder = Path(os.environ.get("NEWSTREE_CACHE") or user_cache_path("newstree")) / name
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if not folder.exists():
                    self._convert(folder)
        return folder

    def _convert(self, folder: Path) -> None:
        if sys.stderr.isatty():
            print(f"Preparing the model {self.model}. This happens once.", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, "model")).mkdir()
            command = [sys.executable, "-P", "-m", "topics.embedding.convert", self.model, str(draft)]
            done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            if done.returncode:
                cause = (done.stdout.strip() or done.stderr.strip() or f"exit {done.returncode}").splitlines()[-1]
                raise NewstreeError(
                    f"the model {self.model} cannot be loaded: {cause}\nIn config.yaml, set `model` to a "
                    "sentence-transformers name or folder, or set `method: tfidf`, which needs no model."
                )
            draft.rename(folder)

    @cached_property
    def _encode(self) -> Callable[[Sequence[str]], np.ndarray]:
        if (self.folder / "model.onnx").exists() and not _has_gpu():
            from topics.embedding.onnx import OnnxModel

            return OnnxModel(self.folder, TOKENS).encode
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(self.model, model_kwargs={"dtype": "float32"})
        if hasattr(model[0], "auto_model"):
            model.max_seq_length = TOKENS
        return lambda texts: model.encode(list(texts), batch_size=128, show_progress_bar=False)


@cache
def encoder_for(model: str) -> Encoder:
    """One loaded model for each process."""
    return Encoder(model)


def _has_gpu() -> bool:
    if not (shutil.which("nvidia-smi") or shutil.which("rocm-smi")):
        return False  # spares the seconds that PyTorch takes to import
    import torch

    return torch.cuda.is_available()
