"""Ways for a worker or a run to go wrong. Other processes import this module."""

import json
import multiprocessing
import os
import pickle
import random
import re
import signal
import threading
from importlib import import_module
from pathlib import Path

import unsolved
from unsolved.agents.builtin.engine import BuiltinEngine
from unsolved.pipeline import graph
from unsolved.pipeline.dedup import embedder
from unsolved.pipeline.workers import Workers, local
from unsolved.records import Input
from unsolved.store.db import connection

_mine = graph.mine_paper


def mine_badly(given, *rest):
    """Stand in for a parser that goes wrong as its file's name says."""
    match Path(given.source).stem:
        case "hangs":
            re.match("(a+)+b", "a" * 99)  # in C, where no signal's handler runs
        case "crashes":
            os.abort()
        case "swells":
            bytearray(2_000_000_000)
        case "raises":
            raise KeyError("oops")
        case "killed-once" if not (mark := Path(f"{given.source}.killed")).exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
    if os.environ.get("NODE"):
        Path(given.source).with_name(f"{os.environ['NODE']}.node").touch()
    return _mine(given, *rest)


def night(db):
    """Mine, compare again under another threshold with a cached index, and export."""
    common = {"db": db, "embedding_device": "cpu", "workers": 1, "exact_search_up_to": 4}
    unsolved.mine("papers", unsolved.Settings(**common, duplicate_threshold=0.99))
    unsolved.mine(["papers", "later"], settings := unsolved.Settings(**common))
    unsolved.export(f"{db}.jsonl", settings, everything=True)


def die_in_a_night(db, turn, delay):
    """Die some seconds after opening the store for the n-th time."""
    known = pickle.loads(Path("vectors.pickle").read_bytes())  # real ones; torch starts slowly
    embedder.embed = lambda texts, *_: {text: known[text] for text in texts}
    turns, connect = [], connection._connect
    death = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL))

    def counted(*arguments):
        turns.append(1)
        if len(turns) == turn:
            death.start()
        return connect(*arguments)

    connection._connect = counted
    night(db)
    if turn and not death.ident:  # this run needed fewer turns
        death.start()
    Path(f"{db}.turns").write_text(str(len(turns)))


def main():
    """Kill fifty runs, each forked from here to spare it the imports. Every fifth has a worker."""

    def night_of_a_child(number, *death):
        if number % 5:
            local.start_ahead, Workers.call = lambda: None, lambda _, task, *rest: task()
        die_in_a_night(*death)

    def end_of(*arguments):
        child = multiprocessing.get_context("fork").Process(target=night_of_a_child, args=arguments)
        child.start()
        child.join()
        return child.exitcode

    for name in ("faiss", "pandas", "unsolved.pipeline.mine.inputs", "unsolved.publishing.export"):
        import_module(name)
    graph.mine_paper(Input("0.tex", Path("papers/0.tex").read_bytes()), BuiltinEngine())
    end_of(0, "counted", 0, 0)
    turns, chance = int(Path("counted.turns").read_text()), random.Random(0)
    points = [(n, f"db{n}", 1 + n * turns // 50, chance.uniform(0, 0.06)) for n in range(50)]
    print(json.dumps([[*point[1:], end_of(*point)] for point in points]))


if __name__ == "__main__":
    main()
