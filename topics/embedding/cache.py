"""Embed each text once."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from topics.embedding.encoder import encoder_for
from topics.errors import NewstreeError
from topics.progress import Progress, quietly

CHUNK = 500
Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


class Embedder:
    """Vectors are keyed by the model's weights and the text, so those of two models never meet.

    `load` gives the stored vectors among some keys. `save` gets each new chunk as soon as it is made, so an
    interrupted run loses little. `spread` is `map`, or its like on other machines.
    """

    def __init__(
        self,
        model: str,
        load: Callable[[list[bytes]], Mapping[bytes, bytes]] = lambda _: {},
        save: Callable[[dict[bytes, bytes]], None] = lambda _: None,
        *,
        spread: Spread = map,
        progress: Progress = quietly,
    ) -> None:
        self.model, self.fingerprint = model, encoder_for(model).fingerprint
        self._load, self._save, self._spread, self._progress = load, save, spread, progress
        self._known: dict[bytes, bytes] = {}

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        keys = [hashlib.blake2b(f"{self.fingerprint}\n{text}".encode(), digest_size=16).digest() for text in texts]
        self._known.update(self._load([key for key in keys if key not in self._known]))
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in self._known}
        wanted = list(missing)
        chunks = [wanted[start : start + CHUNK] for start in range(0, len(wanted), CHUNK)]
        work = partial(encode, self.model, self.fingerprint)
        made = self._spread(work, ([missing[key] for key in chunk] for chunk in chunks))
        for number, (vectors, chunk) in enumerate(zip(made, chunks, strict=True)):
            new = {key: vector.tobytes() for key, vector in zip(chunk, vectors, strict=True)}
            self._save(new)
            self._known.update(new)
            self._progress("Embedding", number * CHUNK + len(chunk), len(wanted))
        return np.frombuffer(b"".join(map(self._known.__getitem__, keys)), np.float16).reshape(len(keys), -1)


def encode(model: str, fingerprint: str, texts: list[str]) -> np.ndarray:
    encoder = encoder_for(model)
    if encoder.fingerprint != fingerprint:
        raise NewstreeError(f"a worker has other weights under the name {model}: give every machine the same model")
    return encoder.encode(texts)
