"""The base of every section of `params.yaml`."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Typed, immutable settings. Values live in `params.yaml` alone, so fields have no defaults."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
