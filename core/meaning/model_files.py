"""Where the embedding model is, and how it gets there. Loads none of the optional packages."""

from __future__ import annotations

import os
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

from ..errors import HangarError, cause_of

MODEL = "Xenova/all-MiniLM-L6-v2"
TOKENIZER, WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
_PACKAGES = ("onnxruntime", "tokenizers", "numpy", "huggingface_hub")


class MeaningError(HangarError):
    """Searching by meaning is turned on, and cannot work."""


class ModelFiles(Struct, frozen=True):
    folder: Path
    may_download: bool
    """False for a folder that the user named."""

    def are_present(self) -> bool:
        return not self._absent()

    def check(self) -> None:
        """Raises MeaningError for what only the user can mend."""
        if not all(map(find_spec, _PACKAGES)):
            raise MeaningError(
                "Searching by meaning needs the `rerank` extra:"
                " in Hangar's clone, run pip install '.[rerank]'"
            )
        if not self.may_download and (absent := self._absent()):
            raise MeaningError(f"rerank_model: {self.folder} has no {absent[0]} of {MODEL}.")

    def fetch(self) -> None:
        """Download what is absent. This is the only time that Hangar uses the network."""
        self.check()
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
        for name in self._absent():
            from huggingface_hub import hf_hub_download

            try:
                hf_hub_download(MODEL, name, local_dir=self.folder, token=False)
            except Exception as error:  # It raises whatever its HTTP library does.
                cause = cause_of(error)
                raise MeaningError(f"The model {MODEL} could not be downloaded: {cause}") from error

    def _absent(self) -> list[str]:
        return [name for name in (TOKENIZER, WEIGHTS) if not (self.folder / name).is_file()]
