"""Writes town-talk/ with the convokit package, which threadlab itself does not depend on."""

from pathlib import Path

from convokit import Corpus, Speaker, Utterance

# Id, parent, speaker, text; out of time order, with a self-reply and a missing parent.
ROWS = [
    ("a0", None, "alder", "==The footbridge=="),
    ("a2", "a1", "birch", "Why do you keep changing the date?"),
    ("a1", "a0", "alder", "The bridge opened in spring."),
    ("a4", "a3", "birch", "You are a hopeless turnip."),
    ("a3", "a3", "alder", "Because the plaque says so."),
    ("b0", None, "cedar", "==The ferry=="),
    ("b1", "b0", "cedar", "Is there a source for the fare?"),
    ("b2", "gone", "elm", "I added the timetable."),
    ("b3", "b2", "cedar", "Thank you."),
]

corpus = Corpus(
    utterances=[
        Utterance(
            id=own,
            speaker=Speaker(id=speaker),
            conversation_id=f"{own[0]}0",
            reply_to=parent,
            timestamp=int(own[1]),
            text=text,
            meta={"is_section_header": parent is None},
        )
        for own, parent, speaker, text in ROWS
    ]
)
for name, other in (("a0", "b0"), ("b0", "a0")):
    meta = {"conversation_has_personal_attack": name == "a0", "pair_id": other, "split": "test"}
    for key, value in meta.items():
        corpus.get_conversation(name).add_meta(key, value)
corpus.dump("town-talk", base_path=str(Path(__file__).parent))
