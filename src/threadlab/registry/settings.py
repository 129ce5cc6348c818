"""Reading `params.yaml`: the defaults, then a scale's overrides, then the user's."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import ValidationError, model_validator

from threadlab.agreement.beyond.settings import AgreementSearch
from threadlab.agreement.plan import DATASETS, IMPROVED
from threadlab.agreement.settings import AgreementSettings
from threadlab.core.section import Section
from threadlab.corpora.settings import DataSettings, SplitSettings
from threadlab.derailment.beyond.settings import DerailmentSearch
from threadlab.derailment.plan import CORPORA
from threadlab.derailment.settings import DerailmentSettings
from threadlab.errors import ThreadlabError
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.registry.own import OwnSettings
from threadlab.summarization.beyond.settings import SummarizationSearch
from threadlab.summarization.plan import CORPORA as DIALOGUES
from threadlab.summarization.settings import SummarizationSettings
from threadlab.text.settings import EncoderSettings

STUDIES = ("summarization", "derailment", "agreement")
SCALES = ("cpu", "sample", "paper")
PINNED = (
    "abcd_pairs argument_dialogues awtp_pairs bc3 cga_validation cga_wiki_thinned cmv_ad_hominem "
    "createdebate iac nps_chat wiki_trees"
).split()
# A run has folders of these names where a corpus's would go.
FOLDERS = (
    "acts agreement comments fitted pretrained responses sentences threads turns vectors".split()
)


class BeyondSettings(Section):
    encoder: EncoderSettings
    """The one encoder of the exported models."""
    stacking: StackingSettings
    summarization: SummarizationSearch
    derailment: DerailmentSearch
    agreement: AgreementSearch


class Settings(Section):
    data: DataSettings
    splits: SplitSettings
    liwc: str | None
    """A LIWC `.dic` file; null uses the open lexicon."""
    evaluation: EvaluationSettings
    summarization: SummarizationSettings
    derailment: DerailmentSettings
    agreement: AgreementSettings
    beyond: BeyondSettings
    own: OwnSettings

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        taken = {*PINNED, *CORPORA, *DATASETS, *FOLDERS}
        topics = self.summarization.topics
        if clash := taken.intersection(topics):
            raise ValueError(f"summarization.topics: the name {min(clash)} is taken")
        if clash := taken.union(topics).intersection(self.own.corpora):
            raise ValueError(f"own.corpora: the name {min(clash)} is taken")
        if clash := set(self.agreement.models).intersection(self.own.models):
            raise ValueError(f"own.models: {min(clash)} is in agreement.models too")
        if unknown := set(self.agreement.sensitivity_models) - set(self.agreement.models):
            raise ValueError(
                f"agreement.sensitivity_models: {min(unknown)} is not in agreement.models"
            )
        return self

    @model_validator(mode="after")
    def _corpora_exist(self) -> Self:
        beyond, dialogues = self.beyond, [*DIALOGUES, *self.summarization.topics]
        entailed = beyond.agreement.entailment.datasets
        for key, named, known in (
            ("summarization.exported", [beyond.summarization.exported], dialogues),
            ("derailment.exported", [beyond.derailment.exported], list(CORPORA)),
            ("agreement.exported", [beyond.agreement.exported], IMPROVED),
            (
                "agreement.entailment.datasets",
                entailed,
                IMPROVED + self.own.corpora_of("agreement"),
            ),
        ):
            if unknown := set(named).difference(known):
                raise ValueError(f"beyond.{key}: {min(unknown)} is not one of {', '.join(known)}")
        return self

    def user_files(self) -> dict[str, str]:
        """The files and folders that the user has named, by key."""
        summarization = self.summarization
        named = {
            "liwc": self.liwc,
            "agreement.abcd": self.agreement.abcd,
            "summarization.vectors.word2vec": summarization.vectors.word2vec,
            "summarization.vectors.glove": summarization.vectors.glove,
            **{f"summarization.topics.{name}": path for name, path in summarization.topics.items()},
            **{f"own.corpora.{name}": entry.file for name, entry in self.own.corpora.items()},
            **{f"own.models.{name}": entry.file for name, entry in self.own.models.items()},
        }
        return {key: path for key, path in named.items() if path}


def load_settings(file: Path, scale: str, assignments: Iterable[str] = ()) -> Settings:
    """The settings of `scale`, with each `dotted.key=value` applied."""
    tree = _parse(file.read_bytes(), str(file))
    if not isinstance(tree, dict) or scale not in (scales := tree.pop("scales", None) or {}):
        raise ThreadlabError(f"{file} does not define scales.{scale}.")
    tree = _merged(tree, scales[scale] or {})
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise ThreadlabError(f"--set takes KEY=VALUE, not {assignment!r}.")
        change = _parse(text.encode(), f"--set {key}")
        for part in reversed(key.strip().split(".")):
            change = {part: change}
        tree = _merged(tree, change)
    try:
        settings = Settings.model_validate(tree)
    except ValidationError as error:
        faults = (
            f"  {'.'.join(map(str, own['loc'])) or 'parameters'}: "
            + ("no such parameter" if own["type"] == "extra_forbidden" else own["msg"])
            for own in error.errors()
        )
        raise ThreadlabError("\n".join(["The parameters are not valid:", *faults])) from None
    for key, path in settings.user_files().items():
        if not Path(path).exists():
            raise ThreadlabError(f"{key} names {path}, which does not exist.")
    return settings


def _parse(content: bytes, source: str) -> Any:
    try:
        return yaml.safe_load(content)
    except yaml.YAMLError as error:
        raise ThreadlabError(f"{source} is not valid YAML: {error}") from None


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}
