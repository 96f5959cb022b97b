import re
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from huggingface_hub import constants

from loomworks.inference import local
from loomworks.inference.local import EMBEDDER, MULTILINGUAL, READER, ROLES, catalogue, fetch, hub, model_status, store
from loomworks.inference.local.catalogue import source_of
from loomworks.server import model_fetcher
from rooms.memory.search.selectors import search_notes
from tests.support import run_jobs, save, signed_in


@pytest.mark.parametrize("role", ROLES, ids=lambda role: role.setting)
def test_a_default_model_is_asked_for_at_its_commit(role, new_machine):
    fetch(role)
    assert re.fullmatch("[0-9a-f]{40}", role.revision)
    assert {path.rpartition("/")[0] for path, _ in new_machine.requests} == {f"/{role.default}/resolve/{role.revision}"}


def test_a_model_is_fetched_once_and_only_its_converted_files_are_kept(new_machine, settings, tmp_path):
    settings.EMBEDDING_MODEL = "example/model@v2"
    assert (local.embedder(), new_machine.requests) == (None, [])
    assert fetch(EMBEDDER)
    assert new_machine.requests[0][0] == "/example/model/resolve/v2/config.json"
    new_machine.requests.clear()
    assert fetch(EMBEDDER)
    assert local.embedder().embed(["dog"]).shape == (1, 16)
    assert (new_machine.requests, list(tmp_path.rglob("*.safetensors"))) == ([], [])


def test_progress_shows_on_pages_and_in_healthz(new_machine, olga, client, monkeypatch):
    seen, download = [], hub.download

    def watched(source, *, into, on_progress):
        def report(percent):
            on_progress(percent)
            seen.append(signed_in(olga).get("/status/models").text)

        return download(source, into=into, on_progress=report)

    monkeypatch.setattr(hub, "download", watched)
    assert client.get("/healthz").json() == {"model_ready": False, "models_pending": 4}
    assert "Until then, search uses keywords only" in signed_in(olga).get("/", follow=True).text
    fetch(EMBEDDER)
    assert "The search model is downloading (99%)" in seen[-1]
    assert client.get("/healthz").json() == {"model_ready": True, "models_pending": 3}
    for role in ROLES[1:4]:
        fetch(role)
    assert client.get("/healthz").json()["models_pending"] == 0
    assert "model-progress" not in signed_in(olga).get("/", follow=True).text


def test_the_server_fetches_other_languages_only_once_they_are_needed(new_machine, settings, monkeypatch):
    for role in ROLES[:4]:
        setattr(settings, role.setting, "off")
    monkeypatch.setattr(model_fetcher, "LOOK_SECONDS", 0)
    monkeypatch.setattr(model_fetcher.Child, "keep_running", lambda child: call_command(*child.arguments[1:]))
    fetcher = model_fetcher.ModelFetcher()
    fetcher.keep_running()
    assert (model_status(MULTILINGUAL).state, new_machine.requests) == ("unneeded", [])
    assert local.multilingual_embedder() is None
    assert model_status(MULTILINGUAL).pending
    fetcher.keep_running()
    assert local.multilingual_embedder()


def test_a_fetcher_that_dies_leaves_nothing_pending(new_machine, monkeypatch):
    monkeypatch.setattr(model_fetcher, "LOOK_SECONDS", 0)
    monkeypatch.setattr(model_fetcher.Child, "keep_running", lambda child: None)
    fetcher = model_fetcher.ModelFetcher()
    fetcher.keep_running()
    fetcher.keep_running()
    assert local.pending_models() == []
    assert "cut short" in model_status(READER).message


def test_a_model_may_be_a_folder(new_machine, settings, tmp_path):
    for name, content in new_machine.files.items():
        (tmp_path / name).write_bytes(content)
    settings.EMBEDDING_MODEL = str(tmp_path)
    assert fetch(EMBEDDER)
    assert (local.embedder().dimensions, new_machine.requests) == (16, [])

    before = local.model_name(EMBEDDER)
    (tmp_path / "model.safetensors").write_bytes(new_machine.files["model.safetensors"][:-4] + b"else")
    catalogue._read_source.cache_clear()  # As a restart does.
    assert local.model_name(EMBEDDER) != before
    assert model_status(EMBEDDER).pending


@pytest.mark.parametrize(
    ("role", "changes", "cause"),
    [
        (EMBEDDER, {"model.safetensors": b""}, "it has no model.safetensors"),
        (EMBEDDER, {"model.safetensors": b"damaged"}, "its files are damaged"),
        (EMBEDDER, {"config.json": b'{"model_type": "gpt2"}'}, "not a BERT or RoBERTa model"),
        (READER, {}, "another kind of model"),
    ],
)
def test_an_unusable_model_is_named_with_the_cause(new_machine, settings, role, changes, cause):
    for each in ROLES:
        setattr(settings, each.setting, "example/model" if each is role else "off")
    new_machine.files |= changes
    with pytest.raises(CommandError, match=f"example/model .*{cause}"):
        call_command("fetch_models")
    assert (local.embedder(), local.reader(), local.pending_models()) == (None, None, [])


def test_a_model_damaged_on_disk_means_keywords_and_no_crash(new_machine):
    fetch(EMBEDDER)
    (store.prepared_folder(source_of(EMBEDDER)) / "model.bin").write_bytes(b"")
    assert local.embedder() is None
    assert "could not be loaded" in model_status(EMBEDDER).message


def test_a_cache_that_cannot_be_written_is_named(new_machine):
    Path(constants.HF_ASSETS_CACHE).write_text("a file, where the folder should be")
    assert not fetch(EMBEDDER)
    assert "HF_HOME" in model_status(EMBEDDER).message


def test_notes_wait_during_a_download_and_stop_waiting_when_it_fails(project, olga, new_machine, monkeypatch):
    during = []

    def no_network(*_, **__):
        during.append(search_notes(engagement=project, query="dogs"))
        raise ConnectionError

    monkeypatch.setattr(hub, "download", no_network)
    save(project, olga, "Dogs are welcome")
    run_jobs("embed_notes")
    after = search_notes(engagement=project, query="dogs")
    assert (during[0].status.state, during[0].pending, len(during[0].hits)) == ("downloading", 1, 1)
    assert (after.status.state, after.pending, len(after.hits)) == ("unavailable", 0, 1)
    assert "keywords only" in after.notice
