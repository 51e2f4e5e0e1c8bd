"""Run a small sentence model, which gives texts that mean the same thing vectors that point the same way."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer, Truncation

from bot.errors import CommitcardError

_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_MAX_TOKENS = 80
_SCALE = 127


class ModelMissing(CommitcardError):
    pass


class Embedder:
    def __init__(self, model: str, *, download: bool) -> None:
        """Load a model from a folder, or by its name on Hugging Face. Without `download`, it must be cached."""
        options = SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are for replies
        # The hub, the tokenizer and the runtime each raise their own errors, which share no base class.
        try:
            tokenizer, weights = (_locate(model, name, download=download) for name in _FILES)
            splitter = Tokenizer.from_file(tokenizer)
            self._session = InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as failure:
            raise ModelMissing(
                f"The search model {model} could not be loaded ({type(failure).__name__}); check the network, or set "
                f"COMMITCARD_SEARCH_MODEL to a folder with {' and '.join(_FILES)}."
            ) from None
        splitter.padding, splitter.truncation = None, Truncation(max_length=_MAX_TOKENS)
        self._tokenizer = splitter.compile()

    def embed(self, text: str) -> bytes:
        """Return a text's vector. Texts are read one by one, since a quantised model's output depends on its batch."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        [tokens], *_ = self._session.run(None, {each.name: given[each.name] for each in self._session.get_inputs()})
        mean = tokens.mean(axis=0)
        return bytes(np.round(mean / np.abs(mean).max() * _SCALE).astype(np.int8).tobytes())

    def similarities(self, text: str, vectors: Mapping[int, bytes]) -> dict[int, float]:
        """Return the cosine between a text and each vector."""
        wanted = _unit_rows([self.embed(text)])[0]
        return (
            dict(zip(vectors, (_unit_rows(list(vectors.values())) @ wanted).tolist(), strict=True)) if vectors else {}
        )


def _unit_rows(vectors: Sequence[bytes]) -> "np.typing.NDArray[np.float32]":
    rows = np.frombuffer(b"".join(vectors), dtype=np.int8).reshape(len(vectors), -1).astype(np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows


def _locate(model: str, name: str, *, download: bool) -> str:
    folder = Path(model).expanduser()
    return str(folder / name) if folder.is_dir() else hf_hub_download(model, name, local_files_only=not download)
