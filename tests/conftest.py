import os
import sys

import pytest
from helpers import SHARED
from loopback import Server
from model_server import Model
from services import PATHS, Services

import unsolved
from unsolved import cli


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture
def services(server):
    server.services = Services(server.url)
    return server.services


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch, server, services):
    """Keep each test from the developer's settings and store, and from the real services."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("UNSOLVED_")]:
        monkeypatch.delenv(name)
    for name, path in PATHS.items():
        monkeypatch.setenv(f"UNSOLVED_{name}_URL", server.url + path)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("UNSOLVED_REQUEST_INTERVAL", "0")


@pytest.fixture
def model(monkeypatch, own_folder):
    with Server(Model()) as running:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{running.url}/v1")
        yield running.services


@pytest.fixture
def real_server(monkeypatch, own_folder):
    if not os.environ.get("LLAMA_SERVER_URL"):
        pytest.skip("LLAMA_SERVER_URL is not set; see .ci/llama")
    monkeypatch.setenv("OPENAI_BASE_URL", os.environ["LLAMA_SERVER_URL"])
    monkeypatch.setenv("UNSOLVED_CONCURRENCY", "1")


@pytest.fixture
def settings():
    return unsolved.Settings()


@pytest.fixture
def shared():
    if not (SHARED / "corpus").is_dir():
        pytest.skip("the labelled corpus is not beside the checkout")
    return SHARED


@pytest.fixture
def recorded(shared):
    """Return a real response of a service, to be replayed."""

    def reply(name, status=200):
        return status, (shared / "services/recorded" / name).read_bytes()

    return reply


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `unsolved` in this process, and return its exit status and all that it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["unsolved", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        printed = capsys.readouterr()
        return stop.value.code, printed.out + printed.err

    return run


@pytest.fixture
def in_process(monkeypatch, own_folder):
    """Read and embed here: a test of many short runs would spend its time starting workers."""
    monkeypatch.setenv("UNSOLVED_EMBEDDING_DEVICE", "cpu")
    monkeypatch.setenv("UNSOLVED_WORKERS", "1")
    monkeypatch.setattr("unsolved.pipeline.workers.local.start_ahead", lambda: None)
    monkeypatch.setattr("unsolved.pipeline.workers.Workers.call", lambda _, task, *rest: task())
