import pytest
from browser import IN_CHROMIUM, idle
from fastapi.testclient import TestClient
from helpers import EXAMPLES, QUESTIONS
from playwright.sync_api import expect
from published import add

import unsolved
from unsolved.pipeline.desk import Desk
from unsolved.review import actions, pointing
from unsolved.review.server import application

pytestmark = pytest.mark.usefixtures("in_process")


def test_every_change_is_refused(command):
    (key,) = add(QUESTIONS[0])
    client = TestClient(application(Desk(unsolved.Settings(), ""), None), "http://127.0.0.1")
    routes = [r for r in (*actions.router.routes, *pointing.router.routes) if "POST" in r.methods]
    assert len(routes) > 5
    for route in routes:
        reply = client.post(route.path, json={"id": key, "verdict": "reject"})
        assert reply.status_code == 403 and "read-only" in reply.text
    front = client.get("/?subject=number")
    assert front.url.path == "/browse" and key in front.text and "Spot check" not in front.text
    status, printed = command("review", "--read-only", "--reviewer", "ann")
    assert status == 2 and "takes no --reviewer" in printed


@IN_CHROMIUM[0]
@IN_CHROMIUM[1]
def test_the_page_offers_no_change(serve, chromium):
    unsolved.mine(EXAMPLES / "sums-and-gaps.pdf")
    before = unsolved.problems()
    page, sent = chromium.new_page(), []
    page.on("request", lambda request: request.method != "GET" and sent.append(request.url))
    page.goto(serve(who=""))
    expect(page.get_by_role("button", name="Search")).to_be_visible()
    page.locator(".brief h2 a").first.click()
    idle(page)
    offered = [text.split()[0] for text in page.locator("button:visible").all_inner_texts()]
    assert offered == ["Copy", "Copy", "Text"]
    for key in "armeut":
        page.keyboard.press(key)
        idle(page)
    expect(page.locator("#text")).to_be_visible()
    assert sent == [] and unsolved.problems() == before
