import socket
import threading

import pytest
import uvicorn
from browser import CHROMIUM, DESKTOP
from playwright.sync_api import sync_playwright

import unsolved
from unsolved.pipeline.desk import Desk
from unsolved.review.server import application

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def serve():
    """Serve from this process, which spares each test the loading of the embedding model."""
    running = []

    def start(who="ann"):
        listener = socket.create_server(("127.0.0.1", 0))
        desk = Desk(unsolved.Settings(), who)
        desk.warm_up()
        server = uvicorn.Server(uvicorn.Config(application(desk, None), log_config=None))
        running.append((server, threading.Thread(target=server.run, args=([listener],))))
        running[-1][1].start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}/"

    yield start
    for server, thread in running:
        server.should_exit = True
        thread.join()


@pytest.fixture
def opened(serve, chromium):
    """Return a function that opens a tab on the store."""
    urls, errors = [], []
    context = chromium.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(60_000)

    def tab(path="", size=DESKTOP):
        url = urls[0] if urls else serve()
        urls.append(url)
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.on("pageerror", errors.append)
        page.on("dialog", errors.append)
        page.on("filechooser", lambda _: None)  # listening takes effect late; a key can beat it
        page.on("request", lambda r: r.url.startswith(url) or errors.append(r.url))
        page.on("response", lambda r: r.status == 500 and errors.append(r.url))
        page.goto(url + path)
        return page

    yield tab
    context.close()
    assert errors == []
