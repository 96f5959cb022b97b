from pathlib import Path

import pytest

from companion.classifier import local
from companion.classifier.classify import classify
from companion.classifier.patterns import exact_intent
from companion.intents import MEANINGS, THRESHOLD
from loomworks.inference.local import EMBEDDER, embedder, fetch
from tests.support import need

LINES = (Path(__file__).parent / "held_out_intents.tsv").read_text(encoding="utf-8").splitlines()
HELD_OUT = [line.split("\t") for line in LINES if not line.startswith("#")]


@pytest.fixture
def embeddings(settings):
    settings.EMBEDDING_MODEL = "default"
    need(fetch(EMBEDDER), "the embedding model")


def read(message):
    return classify(message=message, person=None, project_names=["Community Garden", "Harbour Bridge"])


def share_right():
    return sum(read(message).intent in intents.split("|") for intents, message in HELD_OUT) / len(HELD_OUT)


def test_every_label_has_a_few_dozen_examples_and_none_is_held_out():
    labels = [label for label, _ in local.examples()]
    assert set(labels) == set(MEANINGS) and min(map(labels.count, MEANINGS)) >= 24
    assert not {message.casefold() for _, message in local.examples()} & {message.casefold() for _, message in HELD_OUT}


def test_no_pattern_disagrees_with_an_example():
    assert [(label, text) for label, text in local.examples() if exact_intent(text, []) not in (None, label)] == []


def test_wording_alone_serves_until_the_model_is_there(settings):
    settings.EMBEDDING_MODEL = "off"
    assert embedder() is None
    assert share_right() >= 0.8


def test_messages_that_it_was_not_fitted_on(embeddings):
    assert share_right() >= 0.88


def test_confidence_above_the_threshold_is_earned(embeddings):
    guesses = [(read(message), intents.split("|")) for intents, message in HELD_OUT]
    sure = [
        guess.intent in intents for guess, intents in guesses if guess.by == "local" and guess.confidence >= THRESHOLD
    ]
    assert sum(sure) / len(sure) >= 0.9


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("Set the soil pH to 6.5", "add_knowledge"),
        ("park the car on level 8", "remember_about_me"),
        ("open the Rendering room", "navigate"),
        ("would Redis help here?", "general_conversation"),
        ("email this to the client", "general_conversation"),
        ("You can park behind the shed", "add_knowledge"),
        ("Open Harbour Bridge", "open_engagement"),
    ],
)
def test_a_fact_may_be_shaped_like_a_command(embeddings, message, intent):
    assert read(message).intent == intent


@pytest.mark.parametrize("message", ["?", "🙂", "…" * 500, "a"])
def test_a_message_with_no_words_still_gets_a_probability(message):
    assert 0 < read(message).confidence <= 1
