"""Downloads that retry and resume."""

from http import HTTPStatus
from pathlib import Path

import requests
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from threadlab.core.progress import meter
from threadlab.corpora.settings import DataSettings
from threadlab.errors import ThreadlabError

TIMEOUT = (10, 60)  # Seconds to connect, and between bytes.
CHUNK = 1 << 14


def download(url: str, target: Path, settings: DataSettings, corpus: str) -> None:
    """Download `url` to `target`, which appears only once it is complete.

    An interrupted download resumes from a `.part` file beside it. `corpus` is for error messages.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(target.name + ".part")
    retrying = Retrying(
        stop=stop_after_attempt(settings.attempts),
        wait=wait_exponential(multiplier=settings.pause, max=60),
        retry=retry_if_exception(_may_pass),
        reraise=True,
    )
    try:
        retrying(_resume, url, partial)
    except requests.RequestException as error:
        answer = error.response
        cause = type(error).__name__ if answer is None else f"HTTP {answer.status_code}"
        raise ThreadlabError(
            f"Corpus {corpus}: cannot download {target.name} from {url} ({cause}). "
            "Check the connection and run again, which resumes; or set data.remote in params.yaml "
            "to a DVC remote that holds the corpora. `./reproduce sample` needs neither."
        ) from error
    partial.replace(target)


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code >= 500 or error.response.status_code in (408, 416, 429)
    return isinstance(error, requests.RequestException)


def _resume(url: str, partial: Path) -> None:
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            partial.unlink()
        response.raise_for_status()
        resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        size = int(response.headers.get("Content-Length", 0)) or None
        with (
            partial.open("ab" if resumed else "wb") as file,
            meter(partial.stem, total=size, unit="bytes", unit_scale=True) as done,
        ):
            for chunk in response.iter_content(CHUNK):
                done.update(file.write(chunk))
