"""Loading a pretrained encoder with transformers."""

from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn

from threadlab.encoders.checkpoint import LAYERED, damaged, read_config
from threadlab.encoders.settings import EncoderSettings
from threadlab.errors import ThreadlabError


def load(settings: EncoderSettings, folder: Path, **options: Any) -> tuple[str, Any]:
    """Return the tokenizer's JSON, and the model in fp32 with the layers that `settings` ask for.

    transformers makes up what a folder lacks, so the weights and the vocabulary are checked.
    """
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = settings.name
    if (kind := read_config(name, folder).get("model_type")) not in transformers.CONFIG_MAPPING:
        raise ThreadlabError(
            f"{name} is a {kind} model, which transformers {transformers.__version__} does not "
            "have. Code that comes with a model is never run."
        )
    if settings.layers:
        options["num_hidden_layers"] = settings.layers
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model, report = transformers.AutoModel.from_pretrained(
            folder,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            output_loading_info=True,
            **options,
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise damaged(name, folder, error) from error
    if lacking := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise ThreadlabError(f"The weights of {name} lack {lacking[0]}.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ThreadlabError(f"{folder} lacks the vocabulary of {name}.")
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise ThreadlabError(f"The tokenizer of {name} is not one of the `tokenizers` library.")
    return tokenizer.backend_tokenizer.to_str(), model.eval()


class HiddenStates(nn.Module):
    """A model's hidden states for unpadded token ids, from the top layer down.

    Only an architecture whose layers can be trained gives more than the top layer's.
    """

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.count: int = model.config.num_hidden_layers if self._layered else 1
        model.config.use_cache = False
        self.eval()

    @property
    def _layered(self) -> bool:
        return self.model.config.model_type in LAYERED

    def forward(self, ids: Tensor) -> tuple[Tensor, ...]:
        output = self.model(input_ids=ids, output_hidden_states=self._layered)
        below = output.hidden_states[-2:0:-1] if self._layered else ()
        return (output.last_hidden_state, *below)
