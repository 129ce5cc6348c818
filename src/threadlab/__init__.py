"""Replications of three studies of online argument.

`load_corpus` gives a corpus with its folds, and `evaluate` tests a model of yours against the
published ones. `threadlab.applying` has the shipped models, for your own conversations.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from threadlab.registry.challenger import evaluate
    from threadlab.registry.loading import load_corpus

__version__ = "0.2.0.dev0"
__all__ = ["__version__", "evaluate", "load_corpus"]

# Every job and command imports this file, so pandas is imported only once it is asked for.
_MODULES = {"evaluate": "registry.challenger", "load_corpus": "registry.loading"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'threadlab' has no attribute {name!r}")
    return getattr(importlib.import_module(f"threadlab.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
