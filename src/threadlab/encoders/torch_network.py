"""A frozen encoder in fp32 or bf16, on the GPU if there is one."""

import inspect
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
import transformers

from threadlab.core.digests import lines_digest
from threadlab.core.syntax import syntax_digest
from threadlab.encoders.checkpoint import files_digest
from threadlab.encoders.device import BATCH_TOKENS, pick_device
from threadlab.encoders.pretrained import HiddenStates, load
from threadlab.encoders.settings import EncoderSettings
from threadlab.encoders.tensor_cache import Array
from threadlab.encoders.tokenizer import Ids

FEWEST_TOKENS = 32  # For fewer, the matrix library takes another path, which rounds otherwise.


class TorchNetwork:
    """The model in `folder`, run by transformers itself."""

    def __init__(self, settings: EncoderSettings, folder: Path) -> None:
        self.tokenizer, model = load(settings, folder)
        self._device, self._mixed = pick_device(), settings.precision == "bf16"
        self._model = HiddenStates(model).to(self._device)
        self.depth = self._model.count
        recipe = [files_digest(folder), str(settings.layers)]
        recipe += [syntax_digest(inspect.getsource(code)) for code in RUNNING_CODE]
        self.identity = lines_digest([*recipe, torch.__version__, transformers.__version__])[:16]

    def run(self, texts: Sequence[Ids], below: Sequence[int]) -> Iterator[tuple[int, list[Array]]]:
        """Yield each text's position, and its states so many layers `below` the top.

        A batch holds texts of exactly one length. Padding would change a result's last bits, and a
        cached one would then depend on which job came first and on where a run was interrupted.
        """
        order = sorted(range(len(texts)), key=lambda n: -len(texts[n]))
        for length, same in groupby(order, key=lambda n: len(texts[n])):
            waiting, size = list(same), max(1, BATCH_TOKENS[self._device.type] // length)
            for batch in (waiting[start : start + size] for start in range(0, len(waiting), size)):
                copies = -(-FEWEST_TOKENS // (length * len(batch)))
                layers = self._states(np.stack([texts[n] for n in batch * copies]), below)
                for row, position in enumerate(batch):
                    yield position, [layer[row] for layer in layers]

    @torch.no_grad()
    def _states(self, ids: Ids, below: Sequence[int]) -> list[Array]:
        with torch.autocast(self._device.type, torch.bfloat16, self._mixed):
            layers = self._model(torch.from_numpy(ids).to(self._device))
        return [layers[number].float().cpu().numpy() for number in below]


RUNNING_CODE = (load, HiddenStates.forward, TorchNetwork.run, TorchNetwork._states)
