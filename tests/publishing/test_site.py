import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browser import CHROMIUM, DESKTOP, PHONE
from bs4 import BeautifulSoup
from helpers import QUESTIONS
from playwright.sync_api import expect, sync_playwright
from published import add, answer, decide, pose

pytestmark = pytest.mark.usefixtures("in_process")

OPEN = {"license": "https://creativecommons.org/licenses/by/4.0/"}
WIDE = "Is the union-closed sum $$" + "+".join(f"x_{{{n}}}" for n in range(60)) + "$$ a colouring?"


@pytest.fixture
def build(command):
    def run(*arguments):
        status, printed = command("site", "out", *arguments)
        assert status == 0, printed
        return printed

    return run


def page_of(key):
    return BeautifulSoup(Path(f"out/problem/{key}.html").read_text(), "lxml")


def all_text():
    files = [file for file in Path("out").rglob("*") if file.is_file()]
    return " ".join(file.read_text(errors="replace") for file in files).lower()


def test_every_link_leads_to_a_page_and_every_page_is_linked(build, monkeypatch):
    monkeypatch.setattr("unsolved.publishing.site.build._PROBLEMS_A_PAGE", 2)
    add(*QUESTIONS[:7], paper_id="../../a b?#", title="<script>alert(1)</script>", **OPEN)
    odd = {"taxonomy_level_1": "Number Theory", "taxonomy_level_2": "..", "taxonomy_level_3": "数"}
    add(QUESTIONS[7], question_link="javascript:alert(1)", **odd, **OPEN)
    build("--url", "https://example.org/a&b")
    root = Path("out").resolve()
    reached, waiting = set(), [root / "index.html"]
    while waiting:
        reached.add(path := waiting.pop())
        page = BeautifulSoup(path.read_text(), "lxml")
        assert not page.select("script:not([src])")
        for tag in page.select("[href], [src], [action]"):
            address = tag.get("href") or tag.get("src") or tag["action"]
            if address.startswith("#"):
                assert page.find(id=address[1:])
            elif not address.startswith("https://"):
                target = (path.parent / address.partition("?")[0]).resolve()
                assert target.is_file() and root in target.parents, (path, address)
                waiting += [target] * (target.suffix == ".html" and target not in reached)
    assert reached == set(root.rglob("*.html")) and root / "problems/4.html" in reached
    mapped = [place.text for place in ElementTree.parse("out/sitemap.xml").findall(".//{*}loc")]
    assert {root / url.removeprefix("https://example.org/a&b/") for url in mapped} == reached
    links = [
        link.get("href") for link in ElementTree.parse("out/feed.xml").findall("{*}entry/{*}link")
    ]
    assert len(links) == 8 and set(links) < set(mapped)


def test_text_is_withheld_by_its_licence_everywhere(build, monkeypatch, tmp_path):
    (shown,) = add(QUESTIONS[0], paper_id="a", **OPEN)
    (closed,) = add(QUESTIONS[1], paper_id="b", license="cc-by-nc", source="https://example.org/b")
    local = pose()
    answer()
    printed = build()
    assert "The text of 2 is withheld" in printed and "cc-by-nc, is not in open_licenses" in printed
    assert QUESTIONS[0] in page_of(shown).text and "CC BY 4.0" in page_of(shown).text
    assert page_of(closed).select_one(".withheld a")["href"] == "https://example.org/b"
    for private in ("bridgeless", "unknot", "trefoil", str(tmp_path).lower()):
        assert private not in all_text()
    monkeypatch.setenv("UNSOLVED_OPEN_LICENSES", "unknown")
    build()
    later = page_of(local).find(id="later").text
    assert "Nobody has looked" in later and "Says that it is solved; not confirmed" in later
    assert "unknot" in all_text() and "trefoil" not in all_text()
    assert "Said to be solved: Question 1" in Path("out/feed.xml").read_text()


def test_no_other_text_is_put_into_a_site_by_mistake(build, command):
    add(QUESTIONS[1], license="cc-by-nc")
    build()
    for arguments, said in [
        (["digest", "out/feed.xml"], "part of a site"),
        (["export", "out/problems/index.html"], "part of a site"),
        (["site", "."], "the store is there"),
    ]:
        status, printed = command(*arguments)
        assert status == 2 and said in printed
    assert "bridgeless" not in all_text() and not Path("index.html").exists()


def test_building_again_replaces_only_its_own_files(build, command):
    gone, kept, solved = add(*QUESTIONS[:3], **OPEN)
    Path("out").mkdir()
    Path("out/index.html").write_text("mine")
    status, printed = command("site", "out")
    assert status == 2 and "index.html would be overwritten" in printed
    Path("out/index.html").rename("out/CNAME")
    build()
    written = Path("out/assets/site.css").stat().st_mtime_ns
    Path("beside").write_text("mine")
    with Path("out/.unsolved-site").open("a") as listed:
        listed.write("\n../beside")
    decide("reject", gone)
    decide("edit", solved, status="solved")
    build()
    assert {path.stem for path in Path("out/problem").iterdir()} == {kept, solved}
    assert "even integer" not in all_text() and not Path("out/subjects/number-theory").exists()
    assert Path("out/CNAME").read_text() == Path("beside").read_text() == "mine"
    assert Path("out/assets/site.css").stat().st_mtime_ns == written
    for arguments, said in [
        (["beside"], "it is a file"),
        (["a/b"], "does not exist"),
        (["out", "--url", "example.org"], "must start with http"),
        (["out", "--status", "unknown"], "nothing to publish"),
    ]:
        status, printed = command("site", *arguments)
        assert status == 2 and said in printed


@pytest.fixture
def file_server(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"http://127.0.0.1:{server.server_port}/out/"
        server.shutdown()


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_reader_clicks_through_and_searches(build, file_server):
    add(*QUESTIONS, paper_id="a", title="Old chestnuts", authors=["Pál Erdős"], **OPEN)
    add(WIDE, paper_id="b", title="Sums", label="Question 2", status="partially_solved", **OPEN)
    build()
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        page.on("pageerror", faults.append)
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("request", lambda r: r.url.startswith((file_server, "file:")) or faults.append(r))

        def follow(name):
            page.get_by_role("link", name=name).first.click()
            page.wait_for_load_state()
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

        def finds(query, count):
            page.get_by_label("Words").fill(query)
            expect(page.locator("#count")).to_have_text(count)

        for width, height in (DESKTOP, PHONE):
            page.set_viewport_size({"width": width, "height": height})
            page.goto(file_server)
            for name in ("Subjects", "Number Theory", "About", "Papers", "Sums", "Question 2"):
                follow(name)
            assert page.locator("math").first.bounding_box()["height"] > 10
        page.get_by_text("LaTeX", exact=True).click()
        page.get_by_role("button", name="Copy").click()
        assert page.evaluate("navigator.clipboard.readText()") == WIDE
        for start in (file_server, Path("out/index.html").resolve().as_uri()):
            page.goto(start)
            page.get_by_label("Search problems").fill("Erdős's graphs")
            page.keyboard.press("Enter")
            expect(page.locator("#count")).to_have_text("2 problems")
        finds("union closed colorings", "1 problem")
        finds("ring", "No problem has the word “ring”.")
        finds("hadam", "1 problem")
        finds("constructor", "No problem has the word “constructor”.")
        finds("", "9 problems")
        page.get_by_label("Status").select_option("partially_solved")
        page.reload()
        expect(page.locator("#results h3")).to_have_text(["Question 2"])
    assert faults == []
