"""The sentence model: by name or folder, here or on Dask workers."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster

from tests.news import BRIDGE, NURSES, articles, groups, parsed
from topics.config import Config
from topics.embedding import cache, encoder

IMPORTED = """
import sys
from newstree.cli import main
main(sys.argv[1:], standalone_mode=False)
print(*{"torch", "sentence_transformers", "onnxruntime"} & set(sys.modules), file=sys.stderr, end="|")
"""


@pytest.fixture(scope="module")
def small_model(tmp_path_factory):
    """Another model, in a folder, with mean pooling where the default reads its first token."""
    from sentence_transformers import SentenceTransformer

    folder = tmp_path_factory.mktemp("model")
    SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").save(str(folder))
    return folder


def test_int8_vectors_are_the_models_own(monkeypatch):
    texts = [*BRIDGE, "央行宣布下调存款准备金率", " ".join(NURSES * 9)]
    converted = encoder.Encoder(Config().model).encode(texts)
    monkeypatch.setattr(encoder, "_has_gpu", lambda: True)  # PyTorch then runs it, on whatever device there is
    original = encoder.Encoder(Config().model).encode(texts)
    assert 0.98 < np.vecdot(converted.astype(float), original).min() < 0.9999


def test_a_vector_does_not_depend_on_its_batch():
    model = encoder.encoder_for(Config().model)
    np.testing.assert_array_equal(model.encode(BRIDGE + NURSES)[2], model.encode(BRIDGE[2:3])[0])


@pytest.mark.parametrize(
    ("arguments", "imported"),
    [(["ingest", "day.jsonl", "--method", "tfidf"], ""), (["export"], ""), (["ingest", "day.jsonl"], "onnxruntime")],
)
def test_torch_is_not_imported(jsonl, sample_url, arguments, imported):
    jsonl(articles(BRIDGE), "day.jsonl")
    done = subprocess.run([sys.executable, "-c", IMPORTED, *arguments], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1] == f"{imported}|"


def test_a_model_that_cannot_be_loaded(cli, jsonl, tmp_path):
    (tmp_path / "empty").mkdir()
    path = jsonl(articles(BRIDGE))
    message = cli("ingest", path, "--model", tmp_path / "empty", status=1).stderr
    assert "cannot be loaded" in message
    assert "method: tfidf" in message
    cli("export", status=1)
    assert "built 2025-03-04" in cli("ingest", path).stderr


def test_a_change_of_model_embeds_the_whole_day_again(cli, jsonl, small_model, tmp_path, monkeypatch):
    cli("ingest", jsonl(articles(BRIDGE, "b")))
    story_id = parsed(cli("export"))["topics"][0]["story_id"]
    monkeypatch.setenv("NEWSTREE_CACHE", str(tmp_path / "cache"))
    Path("config.yaml").write_text(f"model: {small_model}")
    embedded = []
    encode = cache.encode
    monkeypatch.setattr(cache, "encode", lambda *job: (embedded.extend(job[2]), encode(*job))[1])
    cli("ingest", jsonl(articles(NURSES, "n")))
    assert set(BRIDGE + NURSES) <= set(embedded)
    assert list((tmp_path / "cache").glob("*/model.onnx"))
    export = parsed(cli("export"))
    assert [len(ids) for ids in groups(export)] == [5, 3]
    assert export["topics"][0]["story_id"] == story_id


@pytest.mark.parametrize("days", [slice(2, 3), slice(3)], ids=["embedding", "many days"])
def test_dask_gives_the_same_topics_though_a_worker_is_killed(cli, sample_files, monkeypatch, days):
    cli("ingest", *sample_files[days])
    expected = cli("export").stdout
    monkeypatch.setattr(cache, "CHUNK", 20)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        Path("config.yaml").write_text(f"dask_scheduler: {cluster.scheduler_address}\ndatabase: sqlite:///dask.db")
        pids, killed = client.run(os.getpid), []

        def kill_a_busy_worker():
            while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
                time.sleep(0.01)
            os.kill(pids[busy[0]], signal.SIGKILL)
            killed.append(busy[0])

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        cli("ingest", *sample_files[days])
    assert killed
    assert cli("export").stdout == expected
