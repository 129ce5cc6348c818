"""Downloads that retry and resume, and that wait for as long as a server asks."""

import time
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

import requests
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from threadlab.core.progress import log, meter
from threadlab.corpora.settings import DataSettings
from threadlab.errors import ThreadlabError

TIMEOUT = (10, 60)  # Seconds to connect, and between bytes.
CHUNK = 1 << 14
GONE = (404, 410, 451)
LONGEST_WAIT = 900  # A server that asks for more seconds than this stops the run.
PAUSES_AFTER_A_LIMIT = 60  # GitHub asks for a minute where its answer names no time.

_session = cache(requests.Session)


def download(
    url: str, target: Path, settings: DataSettings, corpus: str, by_hand: Path | None = None
) -> None:
    """Download `url` to `target`, which appears only once it is complete.

    An interrupted download resumes from a `.part` file beside it, if the server allows that.
    Error messages name the `corpus`, and say that a file which is gone can be put at `by_hand`,
    which by default is `target`.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    partial, host = target.with_name(target.name + ".part"), urlsplit(url).hostname

    def wait(state: RetryCallState) -> float:
        answer = _answer(state.outcome.exception() if state.outcome else None)
        pause: float = settings.pause * 2 ** (state.attempt_number - 1)
        if (asked := _asked_wait(answer)) is None and not _is_limited(answer):
            return min(pause, 60)
        seconds = pause * PAUSES_AFTER_A_LIMIT if asked is None else asked
        if state.attempt_number < settings.attempts:
            log.info(f"{host} asks for a pause: waiting {seconds:.0f} s")
        return seconds

    retrying = Retrying(
        stop=stop_after_attempt(settings.attempts),
        wait=wait,
        retry=retry_if_exception(_may_pass),
        reraise=True,
    )
    try:
        retrying(_resume, url, partial)
    except requests.RequestException as error:
        answer, remedy = error.response, "Check the connection and run again"
        cause = type(error).__name__ if answer is None else f"HTTP {answer.status_code}"
        if answer is not None and answer.status_code in GONE:
            remedy = (
                "The file is no longer published there. Get it from a fork, a web archive or its "
                f"authors, save a copy as {by_hand or target}, and run again"
            )
        elif _is_limited(answer):
            asked = _asked_wait(answer)
            when = f"in {asked / 60:.0f} minutes" if asked and asked > 90 else "in a few minutes"
            remedy = f"{host} limits the rate of requests from this address. Run again {when}"
        elif answer is not None:
            remedy = f"{host} answered, but did not give the file. Run again later"
        raise ThreadlabError(
            f"Corpus {corpus}: cannot download {target.name} from {url} ({cause}). "
            f"{remedy}. Files that have arrived whole are kept. You can also set data.remote in "
            "params.yaml to a DVC remote that holds the corpora. `./reproduce sample` needs no "
            "download."
        ) from error
    partial.replace(target)


def _answer(error: BaseException | None) -> requests.Response | None:
    return error.response if isinstance(error, requests.HTTPError) else None


def _asked_wait(answer: requests.Response | None) -> float | None:
    """Return the seconds for which an answer asks us to wait, if it names any."""
    if answer is not None:
        with suppress(KeyError, InvalidHeader):
            return Retry().parse_retry_after(answer.headers["Retry-After"])
        with suppress(KeyError, ValueError):
            if answer.headers["X-RateLimit-Remaining"] == "0":
                return max(0, float(answer.headers["X-RateLimit-Reset"]) - time.time())
    return None


def _is_limited(answer: requests.Response | None) -> bool:
    """Return whether an answer says that we have made too many requests."""
    status = None if answer is None else answer.status_code
    return status == 429 or (status == 403 and _asked_wait(answer) is not None)


def _may_pass(error: BaseException) -> bool:
    if (answer := _answer(error)) is None:
        return isinstance(error, requests.RequestException)
    passing = answer.status_code >= 500 or answer.status_code in (408, 416) or _is_limited(answer)
    return passing and (_asked_wait(answer) or 0) <= LONGEST_WAIT


def _resume(url: str, partial: Path) -> None:
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with _session().get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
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
