"""Which files a job reads, where that depends on the settings."""

import re

from threadlab.agreement import plan as agreement_plan
from threadlab.corpora.fetching.pins import CONVOKIT_NAMES
from threadlab.derailment import plan as derailment_plan
from threadlab.summarization import plan as summarization_plan

S, D, A = (f"{RUN.folder}/{study}" for study in STUDIES)
B = f"{RUN.folder}/beyond"
OWN = SETTINGS.own
OWN_READERS = {"summarization": "topic", "derailment": "own_outcomes", "agreement": "own_stances"}
DICTIONARY = SETTINGS.liwc or []
ENCODERS = {
    re.sub(r"\W+", "_", f"{own.name}_{own.revision}"): own
    for own in (
        SETTINGS.summarization.linking_encoder,
        SETTINGS.derailment.hierarchical.encoder,
        SETTINGS.derailment.concatenation.encoder,
        SETTINGS.beyond.encoder,
        SETTINGS.beyond.summarization.deep_encoder,
        SETTINGS.beyond.agreement.entailment.encoder,
    )
}


def source(corpus):
    """Where a corpus's raw files are."""
    in_sample = RUN.scale == "sample" and f"{RUN.folder}/raw/{corpus}"
    return RUN.user_source(corpus) or in_sample or f"data/{corpus}"


def supplied(corpus):
    """What must exist before a corpus can be read. `data/` is never an output."""
    if RUN.user_source(corpus):
        return []
    return source(corpus) if RUN.scale == "sample" else f"{SHARED}/pulled/{corpus}"


def reader(corpus):
    if corpus in OWN.corpora:
        return OWN_READERS[OWN.corpora[corpus].study]
    if corpus in SETTINGS.summarization.topics:
        return "topic"
    return "cga" if corpus in CONVOKIT_NAMES else corpus


def encoder_files(encoder):
    """The stamp of a model from the hub or in a user's folder; or the one that the sample builds."""
    if encoder.name == f"{SHARED}/sample_encoder":
        return encoder.name
    key = next(key for key, own in ENCODERS.items() if (own.name, own.revision) == (encoder.name, encoder.revision))
    return f"{SHARED}/encoders/{key}"


def word_vectors(kind):
    how = "pretrained" if getattr(SETTINGS.summarization.vectors, kind) else "fitted"
    return f"{S}/{how}/{kind}.npz"


def condition(wildcards):
    return derailment_plan.conditions(SETTINGS.derailment, wildcards.test)[wildcards.condition]


def viewed(wildcards):
    """The recipe whose encoder and texts make a view."""
    conditions = derailment_plan.conditions(SETTINGS.derailment, wildcards.test).values()
    return next(own.recipe for own in conditions if own.view == wildcards.view)


def layers_to_tune(wildcards):
    tuned = SETTINGS.derailment.tuned
    return tuned.layers if wildcards.view == "comments" and wildcards.test in tuned.tests else 0


def encoded(architecture, test, view):
    """Frozen vectors, or the encoder itself if any of it trains."""
    if architecture.trainable_layers:
        return {"encoder": encoder_files(architecture.encoder)}
    return {"vectors": f"{D}/{test}/{view}.safetensors"}


def condition_inputs(wildcards):
    own, test = condition(wildcards), wildcards.test
    inputs = encoded(own.recipe, test, own.view)
    if own.start == "structure":
        inputs["pretrained"] = f"{D}/{derailment_plan.pretraining_source(test)}/structure"
    elif own.start:
        inputs["trained"] = f"{D}/{test}/models/{own.start}"
    return inputs


def agreement_inputs(train, tests):
    """Pairs and features, those to train on first."""
    names = list(dict.fromkeys([train, *tests]))
    return {
        "pairs": [f"{A}/{name}/pairs.parquet" for name in names],
        "features": [f"{A}/{name}/features.npz" for name in names],
    }


def improved_on(study):
    """The corpora on which a study's `improved` model runs."""
    return {
        "summarization": [*summarization_plan.CORPORA, *SETTINGS.summarization.topics],
        "derailment": list(dict.fromkeys(SETTINGS.derailment.tests)),
        "agreement": agreement_plan.IMPROVED,
    }[study]


def beyond(study):
    """The predictions that go beyond a study."""
    corpora = improved_on(study)
    questions = {
        "derailment": [f"{B}/recurrent/{test}.parquet" for test in corpora],
        "agreement": [f"{B}/correction/predictions.parquet"],
    }
    return [*(f"{B}/{study}/{own}/predictions.parquet" for own in corpora), *questions.get(study, [])]


def encoder_of(kind):
    """The encoder of some texts."""
    return SETTINGS.beyond.summarization.deep_encoder if kind.startswith("deep") else SETTINGS.beyond.encoder


def exported(study):
    """The corpus of the exported model: the one named or, if that is not run, the first."""
    named, corpora = getattr(SETTINGS.beyond, study).exported, improved_on(study)
    return named if named in corpora else corpora[0]


def models(target):
    """The exported models of a target. A report that is rebuilt from predictions has none."""
    studies = [study for study in STUDIES if target in (study, "all") and not RUN.rebuilds]
    return [f"{RUN.folder}/models/{study}.safetensors" for study in studies]


def texts(kind):
    """Texts to encode: tables by name, the file in each, and its column."""
    kind, *own = kind.split("-")
    dialogues = {corpus: RUN.tables(corpus) for corpus in own or improved_on("summarization")}
    tests = {test: f"{D}/{test}/by_comment.parquet" for test in own or improved_on("derailment")}
    datasets = own or agreement_plan.LENDERS
    pairs = {name: f"{A}/{name}/pairs.parquet" for name in datasets}
    return {
        "sentences": (dialogues, "sentences.parquet", "text"),
        "deep": (dialogues, "sentences.parquet", "text"),
        "turns": (dialogues, "utterances.parquet", "text"),
        "comments": (tests, "", "text"),
        "responses": (pairs, "", "response"),
    }[kind]


def apart(kind, corpus):
    """The texts that hold a corpus. A user's stands apart, so that it needs none of the others."""
    return f"{kind}-{corpus}" if corpus in OWN.corpora else kind


def with_lenders(test):
    """A test, and one test of each other training corpus. A user's corpus borrows from none."""
    if test in OWN.corpora:
        return [test]
    by_corpus = {}
    for own in [test, *improved_on("derailment")]:
        by_corpus.setdefault(derailment_plan.training_corpus(own), own)
    return list(by_corpus.values())


def frozen_views(wildcards):
    """The study's own vectors, as far as a candidate reads them."""
    read = {name for own in SETTINGS.beyond.derailment.candidates.values() for name in own}
    views = sorted(read & {"comments", "joined"})
    return [f"{D}/{test}/{view}.safetensors" for test in with_lenders(wildcards.test) for view in views]


def items(study, corpus):
    """What a study's models are tested on."""
    return {
        "summarization": RUN.tables(corpus),
        "derailment": f"{D}/{corpus}/conversations.parquet",
        "agreement": f"{A}/{corpus}/pairs.parquet",
    }[study]


def own_models(study, corpora):
    return [f"{RUN.folder}/own/{study}/{model}/{corpus}.parquet" for model in OWN.models_of(study) for corpus in corpora]


def predictions_on(corpus):
    """The experiment `main` on a user's corpus."""
    study = OWN.corpora[corpus].study
    conditions = derailment_plan.conditions(SETTINGS.derailment, corpus)
    neural = [name for name, own in conditions.items() if own.recipe.experiment == "main"]
    replicated = {
        "summarization": [f"{S}/{corpus}/{part}.parquet" for part in [*SCORERS, "extracts"]],
        "derailment": [f"{D}/{corpus}/predictions/{name}.parquet" for name in ["baselines", "craft", *neural]],
        "agreement": [f"{A}/{corpus}/main/predictions.parquet"],
    }
    return [*replicated[study], f"{B}/{study}/{corpus}/predictions.parquet", *own_models(study, [corpus])]


def paper(study):
    return f"{RUN.report}/{study}.pdf"


def compared(target):
    """The studies of a target that have an accepted run to be compared with."""
    return [study for study in STUDIES if target in (study, "all") and RUN.is_compared(study)]


def verdict(target):
    return f"{RUN.folder}/comparison/{target}.txt" if compared(target) else []
