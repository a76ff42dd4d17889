"""A frozen, pretrained encoder: a row for each word in its sentence. Only this needs PyTorch."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ..errors import XlingError
from ..text.arrays import Array, starts_of
from ..text.text import Text

log = logging.getLogger(__name__)

DEFAULT = "FacebookAI/xlm-roberta-base"
WEIGHTS = "model.safetensors"
FILES = [WEIGHTS, "config.json", "tokenizer*.json", "special_tokens_map.json", "vocab.txt"]
TIMEOUT = 10  # Seconds, for the hub to answer at all.
WORD_PIECES = 32  # A longer word is known by its opening.
WINDOW_PIECES, BATCH_PIECES = 510, 1024


def locate(model: str, copy: Path | None) -> Path:
    """The encoder's folder: the user's copy, else the hub's cache, downloading if need be."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise XlingError(
            "--encoder needs PyTorch and transformers. In the checkout of spacy_xling, run:\n"
            '  pip install ".[encoder]"'
        )
    if copy or Path(model).is_dir():
        return copy or Path(model)
    import huggingface_hub as hub

    found = [hub.try_to_load_from_cache(model, name) for name in (WEIGHTS, "tokenizer.json")]
    if all(isinstance(path, str) for path in found):
        return Path(str(found[0])).parent
    try:
        size = hub.get_hf_file_metadata(hub.hf_hub_url(model, WEIGHTS), timeout=TIMEOUT).size
        log.info("Downloading %s, which is %.1f GB. This happens once", model, (size or 0) / 1e9)
        return Path(hub.snapshot_download(model, allow_patterns=FILES))
    except Exception as error:  # The hub's client raises its transport's own errors.
        raise XlingError(
            f"Could not download {model} from huggingface.co ({_first_line(error)}). Copy the "
            "model's folder from a machine that can, and name it with --encoder-path."
        ) from None


@dataclass(frozen=True)
class Encoder:
    """A word's row is the mean of its pieces' states at the last layer that is loaded."""

    model: Any
    tokenizer: Any
    digest: str  # Of the weights in use, however they were saved.

    @classmethod
    def load(cls, folder: Path, layer: int) -> "Encoder":
        import torch
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging as transformers_log

        if not any(folder.glob("*.safetensors")):
            raise XlingError(
                f"{folder} has no {WEIGHTS}. Give --encoder-path the model's own folder, with its "
                "weights as safetensors: other formats can run code."
            )
        transformers_log.set_verbosity_error()  # It would list the upper layers as unused.
        transformers_log.disable_progress_bar()
        safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder, **safely)
            model = AutoModel.from_pretrained(
                folder,
                num_hidden_layers=layer,
                use_safetensors=True,
                dtype=torch.bfloat16,
                **safely,
            )
        except Exception as error:
            raise XlingError(
                f"{folder} cannot be loaded as an encoder ({_first_line(error)}). Copy it again."
            ) from None
        model.pooler = None
        hashed = hashlib.sha256(str(len(tokenizer)).encode())
        for _, weights in sorted(model.named_parameters()):
            hashed.update(weights.detach().view(torch.int16).numpy())
        return cls(_on_best_device(model).eval(), tokenizer, hashed.hexdigest())

    @property
    def width(self) -> int:
        return self.model.config.hidden_size

    def __call__(self, text: Text, progress: tqdm | None = None) -> Array:
        rows = np.empty((len(text), self.width), "f2")
        if not len(text):
            return rows
        spelled = self.tokenizer(text.forms.values, add_special_tokens=False)["input_ids"]
        spelled = [pieces[:WORD_PIECES] or [self.tokenizer.unk_token_id] for pieces in spelled]
        words = [spelled[form] for form in text.forms.ids.tolist()]
        offsets = starts_of([len(pieces) for pieces in words])
        room = min(WINDOW_PIECES, self.model.config.max_position_embeddings - 2)
        for windows in _batches(list(_windows(text, offsets, room)), offsets):
            states = self._states([[p for word in w for p in words[word]] for w in windows])
            for window, state in zip(windows, states):
                bounds = offsets[window.start : window.stop + 1] - offsets[window.start]
                sums = np.add.reduceat(state[: bounds[-1]], bounds[:-1])
                rows[window] = sums / np.diff(bounds)[:, None]
            if progress is not None:
                progress.update(sum(map(len, windows)))
        return rows

    def _states(self, runs: Sequence[list[int]]) -> Array:
        """(runs, pieces, width), from each run's first piece on."""
        import torch

        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        framed = {"input_ids": [[first, *pieces, last] for pieces in runs]}
        padded = self.tokenizer.pad(framed, return_tensors="pt", padding_side="right")
        with torch.inference_mode():
            states = self.model(**padded.to(self.model.device)).last_hidden_state
        return states[:, 1:].float().cpu().numpy()


def _on_best_device(model: Any) -> Any:
    """bfloat16 is fast only where the processor has instructions for it."""
    import torch

    if accelerator := torch.accelerator.current_accelerator(check_available=True):
        return model.to(accelerator, torch.float32)
    able = torch.cpu.get_capabilities()
    return model if able.get("avx512_bf16") or able.get("amx_bf16") else model.float()


def _windows(text: Text, offsets: Array, room: int) -> Iterator[range]:
    """Runs of words that fit the encoder: whole sentences, or parts of one that is too long."""
    for start, end in text.bounds:
        while start < end:
            stop = min(end, int(offsets.searchsorted(offsets[start] + room, "right")) - 1)
            yield range(start, stop)
            start = stop


def _batches(windows: list[range], offsets: Array) -> Iterator[list[range]]:
    """Windows of like length, so that little is padding."""

    def size(window: range) -> int:
        return offsets[window.stop] - offsets[window.start] + 2

    windows.sort(key=size)
    while windows:
        count = min(len(windows), BATCH_PIECES // size(windows[-1]))
        yield [windows.pop() for _ in range(count)]


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
