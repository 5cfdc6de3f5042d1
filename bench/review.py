"""Time the review page in Chromium, on a large synthetic store, while a crawl writes to it."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow
from playwright.sync_api import sync_playwright

import unsolved
from unsolved.store.connection import transaction

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from helpers import QUESTIONS  # noqa: E402
from loopback import Server  # noqa: E402
from services import MONDAY, PATHS, Services  # noqa: E402

TARGET_MS = 200
# From the key going down to the frame after the next card is in the page.
STOPWATCH = """() => {
  window.shown = [];
  addEventListener("keydown", (event) => (window.pressed = event.timeStamp), true);
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(() =>
    shown.push(performance.now() - pressed))))
    .observe(document.getElementById("card"), {childList: true});
}"""


def fill(settings: unsolved.Settings, count: int) -> None:
    """Copy the example's problems under new ids, with random embeddings; a third need review."""
    unsolved.mine(ROOT / "examples/papers", settings)
    with transaction(settings) as store:
        store.execute(f"""
            CREATE TEMP TABLE copies AS SELECT md5(i::VARCHAR)[:16] AS new_id, i, p.id AS old_id,
                'copy' || i // 9 || work_id AS new_work, work_id AS old_work
            FROM range({count}) t(i)
            JOIN (SELECT *, row_number() OVER () - 1 AS k FROM problems) p ON i % 9 = k;
            INSERT INTO works SELECT w.* REPLACE (new_work AS id)
            FROM (SELECT DISTINCT new_work, old_work FROM copies) JOIN works w ON id = old_work;
            INSERT INTO readings SELECT r.* REPLACE (new_work AS work_id, md5(new_work) AS key)
            FROM (SELECT DISTINCT new_work, old_work FROM copies)
            JOIN readings r ON work_id = old_work;
            INSERT INTO problems SELECT new_id, new_work, NULL FROM copies;
            INSERT INTO revisions SELECT r.* REPLACE (new_id AS problem_id, [] AS names,
                question || i AS question, statement || i AS statement)
            FROM copies JOIN revisions r ON problem_id = old_id;
            INSERT INTO review_items SELECT new_id, 1, NULL, NULL, 'undefined_term', 'synthetic'
            FROM copies WHERE i % 3 = 0;
            INSERT INTO states SELECT new_id, 1, if(i % 3 = 0, 'needs_review', 'accepted'),
                if(i % 3 = 0, ['undefined_term'], []), NULL, NULL FROM copies""")
        vectors = np.random.default_rng(0).standard_normal((count, 384), np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        packed = pyarrow.table({"i": range(count), "v": [vector.tobytes() for vector in vectors]})
        store.register("packed", packed)
        store.execute("""INSERT INTO embeddings SELECT (SELECT max(number) FROM embeddings) + i + 1,
            new_id, v, v FROM copies JOIN packed USING (i) ORDER BY i""")


def review(url: str, items: int, pause: float) -> tuple[list[float], list[float]]:
    saved: list[float] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page()
        page.on(
            "requestfinished", lambda r: "decide" in r.url and saved.append(r.timing["responseEnd"])
        )
        page.goto(url)
        page.wait_for_selector(".card")
        page.evaluate(STOPWATCH)
        for done in range(1, items + 1):
            page.wait_for_timeout(1000 * pause)
            page.keyboard.press("a")
            page.wait_for_function(f"() => shown.length >= {done}")
        page.wait_for_timeout(3000)
        return page.evaluate("() => shown"), saved


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=100_000)
    parser.add_argument("--items", type=int, default=60)
    parser.add_argument("--pause", type=float, default=2, help="seconds spent on each item")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server() as server:
        settings = unsolved.Settings(db=Path(folder, "large.duckdb"))
        fill(settings, options.problems)
        services = server.services = Services(server.url)
        for number in range(600):
            services.publish(
                f"2603.{number:05}", f"Paper {number}", f"If $n>{number}$: {QUESTIONS[number % 8]}"
            )
        os.environ |= {f"UNSOLVED_{name}_URL": server.url + path for name, path in PATHS.items()}
        os.environ |= {"UNSOLVED_DB": str(settings.db), "UNSOLVED_REQUEST_INTERVAL": "0.3"}
        services.page_size = 1000
        command = [sys.executable, "-m", "unsolved"]
        crawl = subprocess.Popen(
            [*command, "crawl", "--since", str(MONDAY)], stderr=subprocess.PIPE
        )
        page = subprocess.Popen(
            [*command, "review", "--port", "0"], stdout=subprocess.PIPE, text=True
        )
        try:
            url = page.stdout.readline().split()[-1]
            crawl.stderr.readline()  # its first paper is stored
            before, started = len(services.asked("/pdf/")), time.monotonic()
            shown, saved = review(url + "?reason=undefined_term", options.items, options.pause)
            papers = len(services.asked("/pdf/")) - before
            if crawl.poll() is not None or len(saved) < options.items:
                sys.exit("the crawl ended early, or a decision was not saved")
            print(f"The crawl stored {papers} papers in {time.monotonic() - started:.0f} s")
        finally:
            for process in (crawl, page):
                process.kill()
                process.wait()
    for name, times in (("The next item shows", shown), ("The decision is saved", saved)):
        print(f"| {name} | {statistics.median(times):.0f} ms | {np.percentile(times, 95):.0f} ms |")
    sys.exit(bool(np.percentile(shown, 95) > TARGET_MS))


if __name__ == "__main__":
    main()
