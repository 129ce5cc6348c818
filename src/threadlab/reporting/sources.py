"""Where an exhibit comes from: its predictions, its code, and the command that retrains it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from threadlab.learning.entries import Origin
from threadlab.reporting.results import Reading


@dataclass(frozen=True)
class Sources:
    """Names the sources of a study's exhibits, as addresses from the folder of the report."""

    study: str
    command: str
    """The command that started the run."""
    package: str
    """The address of threadlab's source code."""
    models: Mapping[str, list[Origin]]
    """The origins of each model, by `experiment/name`, or by the experiment alone."""
    side_tables: Mapping[str, list[Origin]]

    def _code(self, module: str) -> str:
        return quote(f"{self.package}/{module.removeprefix('threadlab.').replace('.', '/')}.py")

    def of(self, make: Callable[..., Any], read: Reading) -> dict[str, Any]:
        """Return the links and the command for the exhibit that `make` made from what it `read`."""
        origins = [origin for name in read.side_tables for origin in self.side_tables[name]]
        for experiment, name in read.models:
            # Some experiments only score the predictions of `main` in another way.
            keys = f"{experiment}/{name}", experiment, f"main/{name}"
            origins += next((self.models[key] for key in keys if key in self.models), [])
        stem = f"predictions/{self.study}"
        data = [("predictions", f"{stem}.parquet")] if read.models else []
        data += [(f"{name} table", f"{stem}/{name}.parquet") for name in read.side_tables]
        module = inspect.getmodule(make.func if isinstance(make, partial) else make)
        assert module
        code = [("this exhibit", self._code(module.__name__))]
        for address in dict.fromkeys(self._code(name) for _, name in origins):
            code.append((PurePosixPath(address).name, address))
        rules = " ".join(dict.fromkeys(rule for rule, _ in origins))
        return {
            "data": data or [("record of the run", f"{stem}/run.json")],
            "code": code,
            "command": f"{self.command} -- {self.study} -R {rules}" if rules else None,
        }
