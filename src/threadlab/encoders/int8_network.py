"""A frozen encoder in int8 on the CPU, which needs torch only to export it the first time."""

import hashlib
import inspect
import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

import numpy as np

from threadlab.core.digests import content_digest, lines_digest
from threadlab.core.syntax import syntax_digest
from threadlab.encoders.checkpoint import files_digest
from threadlab.encoders.runtime import open_session
from threadlab.encoders.settings import EncoderSettings
from threadlab.encoders.tensor_cache import Array, TensorCache
from threadlab.encoders.tokenizer import Ids
from threadlab.errors import ThreadlabError

LIBRARIES = ("torch", "transformers", "onnx", "onnxruntime")
EXPORTING_CODE = ("export.py", "quantization.py", "pretrained.py", "tokenizer.py")
PARTS = ("tokenizer", "graph")
TEXTS_PER_THREAD = 32  # How far the threads may work ahead of the reader of their results.

log = logging.getLogger("threadlab")


def thread_count() -> int:
    """Return `OMP_NUM_THREADS`, which the workflow sets for each job, or else all the cores."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0]
    if asked.isdecimal() and int(asked):
        return int(asked)
    return os.process_cpu_count() or 1


class Int8Network:
    """The model in `folder`, run by ONNX Runtime. Its export is kept under `cache`."""

    def __init__(self, settings: EncoderSettings, folder: Path, cache: Path) -> None:
        recipe = [files_digest(folder), str(settings.layers), *map(version, LIBRARIES)]
        recipe += [content_digest(Path(__file__).with_name(file)) for file in EXPORTING_CODE]
        exports = cache / "exports" / lines_digest(recipe)[:16]
        try:
            parts = _exported(settings, folder, TensorCache(exports))
        except PermissionError as error:
            raise ThreadlabError(
                f"Cannot keep the int8 encoder in {cache}: {error.strerror}. "
                "Set THREADLAB_CACHE to a folder that you can write to."
            ) from error
        self.tokenizer = parts["tokenizer"].tobytes().decode()
        self._graph = parts.pop("graph").tobytes()
        self._session = open_session(self._graph)
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.depth = len(self._outputs)

    @cached_property
    def identity(self) -> str:
        """A digest of the graph and of what runs it. An equal export keeps the cached vectors."""
        code = (syntax_digest(inspect.getsource(function)) for function in RUNNING_CODE)
        graph = hashlib.sha256(self._graph).hexdigest()
        return lines_digest([graph, version("onnxruntime"), *code])[:16]

    def run(self, texts: Sequence[Ids], below: Sequence[int]) -> Iterator[tuple[int, list[Array]]]:
        """Yield each text's position, and its states so many layers `below` the top.

        Each call of the graph takes one text, since a batch would share its rounding.
        """
        outputs, threads = [self._outputs[number] for number in below], thread_count()

        def states(ids: Ids) -> list[Array]:
            return [batch[0] for batch in self._session.run(outputs, {"ids": ids[None]})]

        if threads == 1:
            yield from enumerate(map(states, texts))
            return
        step = threads * TEXTS_PER_THREAD
        with ThreadPoolExecutor(threads) as pool:
            for start in range(0, len(texts), step):
                yield from enumerate(pool.map(states, texts[start : start + step]), start)


RUNNING_CODE = (open_session, Int8Network.run)


def _exported(settings: EncoderSettings, folder: Path, store: TensorCache) -> dict[str, Array]:
    """Return the parts of the export, which is made if it is absent or damaged."""
    if parts := store.get(PARTS):
        return parts
    from filelock import FileLock

    store.folder.parent.mkdir(parents=True, exist_ok=True)
    # A second job waits for the first one's export. The system frees the lock of a killed job.
    with FileLock(store.folder.with_suffix(".lock")):
        if parts := store.get(PARTS):
            return parts
        log.info(f"Preparing {settings.name} for this processor. That is done only once.")
        from threadlab.encoders.export import export

        tokenizer, graph = export(settings, folder)
        contents = zip(PARTS, (tokenizer.encode(), graph), strict=True)
        parts = {name: np.frombuffer(content, np.uint8) for name, content in contents}
        shutil.rmtree(store.folder, ignore_errors=True)  # It may hold a killed job's partial file.
        store.put(parts)
        return parts
