import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from benchmarks.drills.server import ROOT
from loomworks.inference import local
from loomworks.inference.local.runtime import release_idle
from tests.support import need

FILLER = "The weather was mild and the hall was swept. " * 45


def test_vectors_are_unit_rows_that_do_not_depend_on_their_batch(embedder):
    dog, puppy, tax = embedder.embed(["A dog barks", "The puppy is loud", "Tax " * 900])
    assert np.linalg.norm(tax) == pytest.approx(1)
    assert dog @ puppy > dog @ tax + 0.3
    texts = [f"Gate {number} opens" + " soon" * (number % 3) for number in range(40)]
    assert np.allclose(embedder.embed(texts), [embedder.embed([text])[0] for text in texts], atol=1e-6)
    assert embedder.embed([]).shape == (0, embedder.dimensions)


@pytest.mark.parametrize("length", [1, 101, 126, 127, 228, 229, 700])
def test_windows_cover_every_token(embedder, length):
    windows = embedder.windows("word " * (length - 1) + "last", context="Heading:")
    assert embedder.token_texts(windows[-1].token_ids)[-1] == "last"
    assert sum(len(window.token_ids) - 2 for window in windows) >= length


def test_other_languages_share_one_space():
    need(local.fetch(local.MULTILINGUAL), "the multilingual model")
    english, german, other = local.multilingual_embedder().embed(["A dog barks", "Ein Hund bellt", "Steuern steigen"])
    assert english @ german > 0.8 > 0.4 > english @ other


def test_the_reranker_finds_the_answer_at_the_end_of_a_long_passage(reranker):
    question, answer = "Who runs the tea tent?", "Ravi runs the tea tent."
    short, long, unrelated = reranker.scores(question, [answer, FILLER + answer, FILLER])
    assert min(short, long) > unrelated + 5
    assert reranker.scores(question, [answer])[0] == short


@pytest.mark.parametrize("before", ["", "Café 😀 会议:\n\n  ", "[SEP] </s> ", FILLER], ids=len)
def test_a_span_is_a_slice_of_the_passage(reader, before):
    passage = f"{before}The tea tent will be run by Zoë O'Neill."
    (span,) = reader.answers("Who will run the tea tent?", [passage])
    assert span.text == passage[span.start : span.end] == "Zoë O'Neill"
    assert span.margin > 0


def test_the_reader_prefers_no_answer_to_a_wrong_one(reader):
    spans = reader.answers("Who will run the tea tent?", ["The gates open at noon.", "", " \n", "\ud83d"])
    assert [span.margin < 0 for span in spans] == [True] * 4


def test_entailment_has_its_labels_the_right_way_round(entailer):
    premise = "The council approved the new roof."
    claims = ["The roof was approved.", "The council rejected the new roof.", "The new roof is made of red tiles."]
    follows, opposed, open_ = entailer.probabilities([(premise, claim) for claim in claims])
    assert min(follows.entailment, opposed.contradiction, open_.neutral) > 0.7
    assert entailer.probabilities([(premise, claims[1])]) == [opposed]


def test_a_long_hypothesis_is_read_to_its_end(entailer):
    premise = FILLER[:900]
    same, longer = entailer.probabilities([(premise, premise), (premise, premise + "The roof fell in. " * 30)])
    assert longer.entailment < same.entailment


def test_threads_get_the_same_vectors_while_the_model_is_released_under_them(embedder):
    def embed(number):
        release_idle(idle_for=0 if number % 4 == 0 else 60)
        return embedder.embed(["A dog barks"]).tobytes()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(embed, range(12)))) == 1


def test_only_an_idle_model_is_released(embedder):
    release_idle(idle_for=0)
    embedder.embed(["dog"])
    assert (release_idle(idle_for=60), release_idle(idle_for=0), release_idle(idle_for=0)) == (0, 1, 0)


def test_a_forked_process_can_use_a_model_that_its_parent_loaded(embedder):
    expected, context = embedder.embed(["dog"]), multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(target=lambda: answers.put(embedder.embed(["dog"])), daemon=True)
    child.start()
    assert (answers.get(timeout=30) == expected).all()
    child.join()


def test_a_process_ends_cleanly_while_a_background_thread_is_using_a_model(embedder):
    script = """
import threading, time
from loomworks.inference import local
model = local.embedder()
threading.Thread(target=lambda: [model.embed(["A dog barks"]) for _ in range(9999)], daemon=True).start()
time.sleep(0.1)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=False, timeout=60).returncode == 0
