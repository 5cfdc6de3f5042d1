"""The faults and habits of particular servers."""

import json
import os
import re
from pathlib import Path

import pytest
from helpers import QUESTIONS, write_questions, write_rows
from model_server import completion, error, provider_error
from services import MONDAY

import unsolved
from unsolved.agents.model import answers
from unsolved.assessment import auditor
from unsolved.llm.complaints import Kind, complaint_in, kind_of
from unsolved.llm.requests import Request
from unsolved.pipeline.model.driver import Driver
from unsolved.records import Input, Role
from unsolved.store.db.connection import transaction

pytestmark = pytest.mark.slow

NO_ROUTE = error(404, "No endpoints found that can handle the requested parameters.", code=404)
CUT_OFF = error(
    400, "Could not finish the message because max_tokens or model output limit was reached."
)
TOO_LONG = "This model's maximum context length is 4096 tokens."
FILES = "--batch-in", "in.jsonl", "--batch-out", "out.jsonl"


@pytest.fixture
def run(command):
    def as_json(*arguments):
        status, printed = command(*arguments, "--model", "m", "--json")
        return status, json.JSONDecoder().raw_decode(printed)[0]

    write_questions("a.tex", QUESTIONS[1])
    return as_json


@pytest.fixture
def crawl(run):
    return lambda *arguments: run("crawl", "--since", MONDAY, "--source", "arxiv", *arguments)


def publish(services, count):
    for n in range(count):
        services.publish(f"2603.0000{n + 1}", f"Paper {n}", QUESTIONS[n])


def loop(model, run, *arguments):
    """Do as the documented loop does; return its rounds, and its last status and summary."""
    Path("in.jsonl").write_text("")
    for rounds in range(12):
        Path("out.jsonl").unlink(missing_ok=True)
        status, summary = run(*arguments, *FILES)
        if not (Path("out.jsonl").exists() and Path("out.jsonl").read_text()):
            return rounds, status, summary
        Path("in.jsonl").write_text(model.run_as_vllm(Path("out.jsonl").read_text()))
    pytest.fail("the loop does not end")


@pytest.mark.parametrize(
    ("status", "body", "kind", "said"),
    [
        (*provider_error(400, "No."), Kind.REJECTED, "Provider returned error (Acme): No."),
        (*provider_error(400, TOO_LONG), Kind.OVERFLOW, TOO_LONG),
        (200, provider_error(502, "Down.")[1], Kind.PASSING, "Down."),
        (*error(429, "x", metadata={"raw": "too many tokens"}), Kind.PASSING, "x: too many"),
        (None, {"error": error(400, "No.", code=400)[1]}, Kind.REJECTED, "No."),
        (400, {"object": "error", "message": TOO_LONG}, Kind.OVERFLOW, TOO_LONG),
        (400, [error(400, "No.")[1]], Kind.REJECTED, "No."),
        (400, {"error": {"reason": "odd"}}, Kind.REJECTED, "odd"),
        (*error(403, "m requires moderation. Your input was flagged"), Kind.FLAGGED, "flagged"),
        (*error(404, "No endpoints found for m."), Kind.DENIED, "for m"),
        (*error(400, "Your credit balance is too low"), Kind.NO_CREDIT, "low"),
    ],
)
def test_complaint_is_unwrapped_and_told_apart(status, body, kind, said):
    complaint = complaint_in(body)
    assert (kind_of(complaint, status), said in complaint["message"]) == (kind, True)


def test_openrouter_model_without_schemas_does_without(model, run, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", os.environ["OPENAI_BASE_URL"][:-2] + "openrouter/v1")
    monkeypatch.setenv("UNSOLVED_CRITIC_MODEL", "c")
    model.check = lambda body: (
        "provider" in body and (body["model"] == "m" or "max_tokens" not in body) and NO_ROUTE
    )
    assert run("mine", "a.tex")[1]["accepted"] == 1
    forms = [(body["model"], body["response_format"]["type"]) for body in model.bodies]
    assert forms[0] == ("m", "json_schema")
    assert set(forms[1:]) == {("m", "json_object"), ("c", "json_schema")}


def test_no_route_at_all_stops_the_run(model, run):
    model.check = lambda _: NO_ROUTE
    status, summary = run("mine", "a.tex")
    assert (status, len(model.bodies), "No endpoints" in summary["stopped"]) == (3, 3, True)


@pytest.mark.parametrize("way", [(), ("--batch",)])
def test_standing_400_uses_up_no_attempts(model, services, crawl, monkeypatch, way):
    monkeypatch.setenv("UNSOLVED_ATTEMPTS", "1")
    publish(services, 4)
    model.check = lambda _: provider_error(400, "Your organization must be verified.")
    for _ in range(2):
        if way:
            crawl(*way)
            model.finish()
        status, digest = crawl(*way)
        assert (status, digest["given_up"], digest["waiting"]) == (3, [], 4)
        assert "(Acme): Your organization must be verified." in digest["stopped"]
        assert digest["documents"] == (4 if way else 3)
    assert unsolved.stats().needs_full_text == []
    model.check = lambda _: None
    for _ in range(4 if way else 1):
        status, digest = crawl(*way)
        model.finish()
    assert (status, digest["waiting"], len(unsolved.problems())) == (0, 0, 4)


def test_flagged_paper_is_given_up_but_does_not_lack_a_text(model, services, crawl, monkeypatch):
    monkeypatch.setenv("UNSOLVED_ATTEMPTS", "1")
    publish(services, 2)
    model.check = lambda body: "bridgeless" in str(body) and error(403, "Your input was flagged")
    status, digest = crawl()
    assert (status, len(digest["given_up"]), digest["found"]) == (0, 1, 1)
    assert unsolved.stats().needs_full_text == []
    assert "flagged" in unsolved.stats().failures[0].cause


def test_crawl_asks_again_for_a_bad_reply_while_other_papers_wait(model, services, crawl):
    publish(services, 2)
    model.check = lambda body: "bridgeless" in str(body) and error(400, "No.")
    crawl("--batch")
    model.finish()
    model.check = lambda _: None
    assert [crawl("--batch")[1]["waiting_for_batch"] for _ in range(2)] == [1, 2]


@pytest.mark.parametrize(
    ("code", "said", "rounds", "status"),
    [
        (400, "Chat template is missing.", 1, 1),
        (400, TOO_LONG, 2, 1),  # the whole paper, then a window
        (404, "The model `m` does not exist.", 1, 3),
        (500, "Engine is dead.", 3, 1),
    ],
)
def test_loop_ends_with_vllms_own_words(model, run, code, said, rounds, status):
    model.check = lambda _: error(code, said, code=code)
    *ending, summary = loop(model, run, "mine", "a.tex")
    assert ending == [rounds, status]
    assert said in (summary["stopped"] or summary["failures"][0]["cause"])
    assert run("mine", "a.tex", *FILES)[1]["usage"]["pending"] == 1
    model.check = lambda _: None
    assert loop(model, run, "mine", "a.tex")[2]["accepted"] == 1


@pytest.mark.parametrize("is_batched", [False, True])
def test_cut_off_as_a_400_is_asked_for_with_a_higher_limit(model, run, monkeypatch, is_batched):
    monkeypatch.setenv("UNSOLVED_OUTPUT_TOKENS", "1000")
    model.script("extractor", CUT_OFF)
    summary = (loop(model, run, "mine", "a.tex") if is_batched else run("mine", "a.tex"))[-1]
    limits = [body["max_completion_tokens"] for body in model.asked("extractor")]
    assert (summary["accepted"], limits) == (1, [1000, 2000])
    spent = {row["role"]: row["output_tokens"] for row in unsolved.stats().model_usage}
    assert spent["extractor"] == 1000 + 100


def test_models_own_limit_on_output_is_learnt(model, run):
    said = "max_tokens is too large. This model supports at most 4096 completion tokens."
    model.check = lambda body: body["max_completion_tokens"] > 4096 and error(400, said)
    assert run("mine", "a.tex")[1]["accepted"] == 1
    assert {body["max_completion_tokens"] for body in model.bodies[1:]} == {4096}


@pytest.mark.parametrize(("budget", "status", "requests"), [("9", 0, 6), ("0.15", 3, 1)])
def test_timed_out_request_is_in_the_ledger(model, run, monkeypatch, budget, status, requests):
    monkeypatch.setenv("UNSOLVED_MODEL_TIMEOUT", "2")
    monkeypatch.setenv("UNSOLVED_OUTPUT_TOKENS", "1000")
    monkeypatch.setenv("UNSOLVED_PRICES", '{"m": [0, 100]}')
    model.delays = [3]
    ended, summary = run("mine", "a.tex", "--budget", budget)
    usage, ledger = summary["usage"], unsolved.stats().model_usage
    assert (ended, usage["requests"], usage["timed_out"]) == (status, requests, 1)
    assert sum(row["requests"] for row in ledger) == requests
    assert sum(row["cost"] for row in ledger) == pytest.approx(0.1 + 0.01 * (requests - 1))


def sizes(model, status):
    batches = (batch for batch in model.batches.values() if batch["status"] == status)
    return [len(model.files[batch["input_file_id"]].splitlines()) for batch in batches]


@pytest.fixture
def attempt(model, run):
    """Eight requests of some 1,000 tokens by the server's count, and 1,200 by ours."""
    rows = [{"text": f"{'Let it be so. ' * 270}{QUESTIONS[0]}"}]
    unsolved.import_file(write_rows("rows.jsonl", rows))
    return lambda: run("attempt", "--all", "-n", "8", "--batch")


@pytest.mark.parametrize("at_once", [False, True])
def test_batches_shrink_to_the_cap_and_wait_their_turn(model, attempt, at_once):
    model.cap, model.refuses_at_once = 4500, at_once
    for _ in range(3):
        summary = attempt()[1]
    assert (sizes(model, "in_progress"), summary["failures"]) == ([3], [])
    assert "leaves 5 requests for a later run" in summary["notices"][0]
    for _ in range(3):
        model.finish()
        status = attempt()[0]
    assert (status, sizes(model, "completed")) == (0, [3, 3, 2])
    assert sizes(model, "failed") == ([] if at_once else [8])


def test_batches_are_halved_while_other_jobs_fill_the_queue(model, attempt):
    model.cap, model.others_enqueued = 90_000, 87_500
    for _ in range(3):
        attempt()
    assert (sizes(model, "failed"), sizes(model, "in_progress")) == ([8, 4], [2])
    model.others_enqueued = 0
    model.finish()
    attempt()
    assert sizes(model, "in_progress") == [4]


def test_cap_that_is_set_is_never_passed(model, attempt, monkeypatch):
    model.cap = 4500
    monkeypatch.setenv("UNSOLVED_BATCH_TOKENS", "4500")
    attempt()
    assert (sizes(model, "failed"), sizes(model, "in_progress")) == ([], [3])


def test_request_above_the_cap_stops_the_crawl(model, services, crawl, monkeypatch):
    publish(services, 2)
    model.cap = 50
    crawl("--batch")
    for _ in range(2):
        status, digest = crawl("--batch")
        assert (status, len(model.batches), digest["waiting"]) == (3, 1, 2)
        assert "above the Batch API's cap of 50 enqueued tokens for m" in digest["stopped"]
    model.cap = 90_000
    monkeypatch.setenv("UNSOLVED_BATCH_TOKENS", "90000")
    assert (crawl("--batch")[0], sizes(model, "in_progress")) == (0, [2])


def test_batch_that_fails_for_another_cause_raises_an_alarm(model, services, crawl):
    publish(services, 1)
    crawl("--batch")
    model.batches["batch_0"] |= {"status": "failed", "errors": {"data": [{"message": "No."}]}}
    status, digest = crawl("--batch")
    assert (status, digest["alarms"]) == (1, ["batch_0 brought no reply (failed: No.)"])


@pytest.mark.parametrize(
    ("usage", "more", "prices", "cost"),
    [
        ({"prompt_tokens_details": {"cached_tokens": 800}}, {}, "[10, 20, 1]", 4800),
        ({"prompt_cache_hit_tokens": 800, "prompt_tokens_details": None}, {}, "[10, 20, 0]", 4000),
        ({}, {"timings": {"cache_n": 800}}, "[10, 20]", 12_000),
    ],
)
def test_cached_input_has_its_own_price(model, command, monkeypatch, usage, more, prices, cost):
    monkeypatch.setenv("UNSOLVED_PRICES", f'{{"m": {prices}}}')
    unsolved.import_file(write_rows("rows.jsonl", [{"text": QUESTIONS[0]}]))
    counts = {"prompt_tokens": 1000, "completion_tokens": 100} | usage
    model.script("solver", (200, completion("Yes.") | {"usage": counts} | more))
    assert "1000 tokens in (800 cached), 100 out" in command("attempt", "--model", "m")[1]
    assert "1000 tokens in (800 cached), 100 out" in command("stats")[1]
    assert unsolved.stats().model_usage[0]["cost"] == pytest.approx(cost / 1e6)
    assert unsolved.Settings().prices_of("m") == (10, 20)


@pytest.mark.parametrize("prices", ["[1]", "[1, 2, 3, 4]", "[1, 2, -3]"])
def test_wrong_prices_are_refused(command, monkeypatch, prices):
    monkeypatch.setenv("UNSOLVED_PRICES", f'{{"m": {prices}}}')
    status, printed = command("stats")
    assert (status, "the setting prices" in printed) == (2, True)


def listed(*cards):
    return {"models": {"data": list(cards)}}


def limits(**given):
    driver = Driver(unsolved.Settings(**{"model": "m"} | given), unsolved.Summary())
    seen = driver.engine_for(Input("a.tex", b"")).client.settings
    return seen.context_tokens, seen.output_tokens


TRAINED = listed({"id": "a.gguf", "meta": {"n_ctx_train": 32768}})
ROUTED = {"id": "m", "context_length": 1_000_000, "top_provider": {"context_length": 200_000}}
SMALL = {"id": "m", "max_model_len": 8000}


@pytest.mark.parametrize(
    ("about", "given", "seen"),
    [
        (listed({"id": "a.gguf", "meta": {"n_ctx": 4096, "n_ctx_train": 8192}}), {}, (4096, 1024)),
        (TRAINED | {"/props": {"default_generation_settings": {"n_ctx": 8192}}}, {}, (8192, 2048)),
        (TRAINED, {}, (32768, 8192)),
        (listed(SMALL), {}, (8000, 2000)),
        (listed(SMALL), {"output_tokens": 7000}, (8000, 4000)),
        (listed(SMALL), {"context_tokens": 128_000}, (128_000, 16_000)),
        (listed(SMALL), {"model": "big", "critic_model": "m"}, (8000, 2000)),
        (listed(SMALL), {"model": "big", "vision_model": "m"}, (128_000, 16_000)),
        (listed(SMALL, {"id": "lora", "parent": "m"}), {"model": "lora"}, (8000, 2000)),
        (listed(ROUTED), {"model": "m:nitro"}, (200_000, 16_000)),
        (listed({"id": "m", "max_model_len": "long"}, None), {}, (128_000, 16_000)),
        ({"models": "<html>", "/props": "[]"}, {}, (128_000, 16_000)),
        ({}, {}, (128_000, 16_000)),
    ],
)
def test_agents_see_the_servers_context(model, about, given, seen):
    model.about = about
    assert limits(**given) == seen


def test_real_server_tells_its_context(real_server):
    assert limits() == (8192, 2048)


SHAPES = [
    answers.OnWholePaper,
    answers.Extraction,
    answers.Refinement,
    answers.Critique,
    answers.Checks,
    answers.Comparison,
    auditor.Alone,
    auditor.Beside,
]


@pytest.mark.parametrize("shape", SHAPES)
def test_real_server_holds_a_model_to_each_schema(real_server, shape):
    """The request does not name the fields, so only the server's grammar can."""
    with transaction(settings := unsolved.Settings(model="weak"), create=True):
        client = Driver(settings, unsolved.Summary()).client
    request = Request(Role.CRITIC, "weak", "Be brief.", (("user", "Say hello."),), shape, 16)
    opening = re.match(r'\s*\{\s*"(\w+)"', client.write("a test", request).answer)
    assert opening[1] in shape.model_fields


def test_only_a_live_run_asks_for_the_context_and_only_once(model, run, monkeypatch):
    model.about = listed(SMALL)
    run("mine", "a.tex", "--dry-run")
    run("mine", "a.tex", "--batch-out", "out.jsonl")
    with monkeypatch.context() as patch:
        patch.setenv("UNSOLVED_CONTEXT_TOKENS", "9000")
        limits()
    assert model.looked_up == []
    assert run("mine", "a.tex")[1]["accepted"] == 1
    assert model.looked_up == ["models"]
    assert {body["max_completion_tokens"] for body in model.bodies} == {2000}
    run("attempt")
    assert 7000 < model.bodies[-1]["max_completion_tokens"] < 8000


@pytest.mark.parametrize("is_upgrade", [False, True])
def test_last_round_counts_what_all_rounds_stored(model, run, is_upgrade):
    """The last round only judges a pair, and stores no document."""
    write_questions("b.tex", QUESTIONS[1].replace("twice", "four times"), QUESTIONS[2])
    if is_upgrade:
        unsolved.mine(["a.tex", "b.tex"])
    summary = loop(model, run, "mine", *([] if is_upgrade else ["a.tex", "b.tex"]))[2]
    states = unsolved.stats().states
    assert (summary["unchanged"], summary["found"]) == (2, 3)
    assert summary["accepted"] == states["accepted"]
