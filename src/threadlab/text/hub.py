"""Where an encoder's files are."""

from pathlib import Path

from huggingface_hub import snapshot_download

from threadlab.core.digests import content_digest
from threadlab.core.disk import FULL, says_full
from threadlab.errors import ThreadlabError


def locate(name: str, revision: str | None) -> Path:
    """Return the folder of a model, which is downloaded if need be, without pickled weights."""
    if Path(name).is_dir():
        return Path(name)
    if revision is None:
        raise ThreadlabError(
            f"Cannot get the encoder {name}: it is not a folder, and a hub model needs a revision."
        )
    try:
        patterns = ["*.json", "*.txt", "*.model", "model.safetensors"]
        return Path(snapshot_download(name, revision=revision, allow_patterns=patterns))
    except Exception as error:  # The client raises its own errors, the HTTP library's and OSError.
        if says_full(str(error)):
            raise ThreadlabError(FULL) from error
        raise ThreadlabError(
            f"Cannot get the encoder {name} from the Hugging Face hub ({type(error).__name__}). "
            "Check its name, its revision and the connection, or name a folder in params.yaml."
        ) from error


def fetch(name: str, revision: str | None, stamp: Path) -> None:
    """Job: download a model, so that later jobs run offline, and write its digest to `stamp`."""
    stamp.write_text(f"{name} {content_digest(locate(name, revision))}\n", encoding="utf-8")
