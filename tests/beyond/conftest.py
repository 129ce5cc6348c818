"""The jobs that go beyond the studies, called on the sample corpora."""

from types import SimpleNamespace

import pandas as pd
import pytest

from threadlab.agreement import pairs
from threadlab.agreement.beyond import improved as agreement
from threadlab.agreement.beyond import transfer
from threadlab.derailment import conversations
from threadlab.derailment.beyond import comments
from threadlab.derailment.beyond import improved as derailment
from threadlab.summarization.beyond import improved as summarization
from threadlab.text.vectors import encode

TESTS = {"cmv_ad_hominem": "cmv_ad_hominem", "wiki_thinned": "cga_wiki_thinned"}


@pytest.fixture(scope="session")
def trained(params, tables, tiny, tmp_path_factory):
    """A folder with each study's portable model, its predictions and the tables behind them."""
    folder, beyond = tmp_path_factory.mktemp("beyond"), params.beyond
    shared = {"encoder": tiny, "stacking": beyond.stacking, "splits": params.splits}
    ratings = {"band": 1, "softness": 1}

    def ends(study, *more):
        candidates = getattr(beyond, study).candidates
        return shared | {
            "candidates": {name: candidates[name] for name in ("portable", *more)},
            "predictions": folder / f"{study}.parquet",
            "model": folder / f"{study}.safetensors",
        }

    def vectors(name, paths, within, column):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("THREADLAB_CACHE", str(folder / "cache"))
            encode(list(paths.values()), list(paths), within, column, tiny, folder / name)
        return folder / name

    for name in ("iac_spans", *TESTS):
        (folder / name).mkdir()
    spans = folder / "iac_spans/pairs.parquet"
    pairs.label("iac_spans", tables("iac"), 1, params.splits, spans)
    responses = vectors("responses", {"iac_spans": spans}, "", "response")
    own = ends("agreement", "in_thread", "entailment") | ratings
    agreement.run("iac_spans", spans, tables("iac"), responses, scarce=0.3, **own)

    by_comment = {test: folder / test / "by_comment.parquet" for test in TESTS}
    for test, corpus in TESTS.items():
        conversations.prepare(test, [tables(corpus)], folder / test / "conversations.parquet")
        comments.write(folder / test / "conversations.parquet", tables(corpus), by_comment[test])
    encoded, stances = vectors("comments", by_comment, "", "text"), folder / "stances.parquet"
    transfer.score(
        *(spans, responses, list(by_comment.values()), list(TESTS), "", encoded, ["words", "form"]),
        **ratings,
        stacking=beyond.stacking,
        seed=0,
        scores=stances,
    )
    derailment.run(
        "wiki_thinned",
        folder / "wiki_thinned/conversations.parquet",
        list(by_comment.values()),
        encoded,
        stances,
        **ends("derailment", "lexical", "with_speakers", "with_replies"),
    )

    dialogues = tables("argument_dialogues")
    sentences = vectors("sentences", {dialogues.name: dialogues}, "sentences.parquet", "text")
    features = pd.read_parquet(dialogues / "sentences.parquet", columns=["text"]).assign(none=0.0)
    features.to_parquet(folder / "features.parquet")
    own = ends("summarization", "discourse", "trees")
    own |= {"deep": sentences, "forest": beyond.summarization.forest}
    summarization.run(dialogues.name, dialogues, folder / "features.parquet", sentences, **own)
    return SimpleNamespace(folder=folder, dialogues=dialogues)
