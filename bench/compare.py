"""Choose `compare`'s weight and thresholds on one half of the labelled pairs; measure on the other.

    python bench/compare.py [../shared/problems]

A store has one side of each pair, and a file the other. Pairs that share a statement stay in one
half. The exit status is 1 if fewer than 80% of the held-out true pairs are listed.
"""

import hashlib
import json
import math
import sys
import tempfile
from pathlib import Path

import unsolved
from unsolved.comparison import Verdict, compare, scores
from unsolved.pipeline.dedup.embedder import embed
from unsolved.records import State, Wording

WEIGHTS = (0, 0.1, 0.2, 0.3, 0.4, 0.5)
RECALL = 0.9  # in the tuning half, which the lower threshold must keep
STRAYS = 0.05  # of its problems may have a likely match in an unrelated collection
TARGET = 0.8


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def halves(pairs):
    groups = {}
    for pair in pairs:
        joined = {*groups.get(pair["a"], ()), *groups.get(pair["b"], ()), pair["a"], pair["b"]}
        groups |= dict.fromkeys(joined, joined)
    is_odd = [hashlib.sha256(min(groups[p["a"]]).encode()).digest()[0] % 2 for p in pairs]
    return [[p for p, odd in zip(pairs, is_odd, strict=True) if odd == n] for n in (0, 1)]


def side(pairs, name):
    return sorted({pair[name] for pair in pairs})


def choose(pairs, unrelated, model):
    ours, theirs = side(pairs, "a"), side(pairs, "b")
    vectors = embed([*ours, *theirs, *unrelated], model)

    def first_three(texts, weight):
        own, others = ([Wording(t, t, t) for t in part] for part in (ours, texts))
        ranked = scores.ranked(own, others, vectors, weight)
        return {
            text: {texts[place]: score for place, score in scored[:3]}
            for text, scored in zip(ours, ranked, strict=True)
        }

    trials = []
    for weight in WEIGHTS:
        listed = first_three(theirs + unrelated, weight)
        true = sorted(listed[p["a"]].get(p["b"], 0) for p in pairs if p["same"])
        possible = math.floor(100 * true[int((1 - RECALL) * len(true))]) / 100
        strays = sorted(max(own.values()) for own in first_three(unrelated, weight).values())
        likely = math.ceil(100 * strays[int((1 - STRAYS) * len(strays))]) / 100
        trials.append((sum(score >= possible for score in strays), weight, possible, likely))
    return min(trials)[1:]  # the weight that lists the fewest strays


def compared(texts, settings):
    """Return the verdict on each text that is listed, by our statement."""
    everything = unsolved.Filter(states=list(State))
    done = compare(written(texts, settings), settings, where=everything)
    return {p.statement: {m.statement: m.verdict for m in p.matches} for p in done.problems}


def written(texts, settings):
    file = settings.db.with_name("rows.jsonl")
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return file


def report(name, verdicts):
    listed = sum(map(bool, verdicts))
    sure = sum(verdict in (Verdict.SAME, Verdict.LIKELY) for verdict in verdicts)
    same = verdicts.count(Verdict.SAME)
    cells = (f"{count} ({count / len(verdicts):.0%})" for count in (listed, sure, same))
    print(f"| {name} | {len(verdicts)} | {' | '.join(cells)} |")
    return listed / len(verdicts)


def main(folder):
    pairs = rows_of(folder / "duplicate-pairs.jsonl")
    pairs = [pair | {name: pair[name].strip() for name in "ab"} for pair in pairs]
    tuning, held_out = halves(pairs)
    # Recent conjectures from all of arXiv, without those that a pair was taken from.
    origins = {name.strip() for pair in pairs for name in pair["origin"].split("|")}
    recent = rows_of(folder / "openconjecture-arxiv.jsonl")
    unrelated = [row["text"].strip() for row in recent if row["id"] not in origins]
    with tempfile.TemporaryDirectory() as scratch:
        settings = unsolved.Settings(db=Path(scratch, "store.duckdb"), model=None, judge_model=None)
        chosen = choose(tuning, unrelated[0::2], settings.embedding_model)
        print(f"Weight of words, possible, likely, chosen on {len(tuning)} pairs: {chosen}")
        print(f"In use: {scores.WEIGHT_OF_WORDS, scores.POSSIBLE, scores.LIKELY}\n")
        unsolved.import_file(written(side(pairs, "a"), settings), settings)
        before = settings.db.read_bytes()
        listed = compared(side(pairs, "b"), settings)
        crowded = compared(side(pairs, "b") + unrelated[1::2], settings)
        strays = compared(unrelated[1::2], settings)
        assert settings.db.read_bytes() == before, "the store has changed"

    def verdicts(found, part, same):
        return [found[p["a"]].get(p["b"]) for p in part if p["same"] == same]

    print("| | Of | Listed | Likely or same | Same |\n|---|---|---|---|---|")
    recall = report("held-out true pairs", verdicts(listed, held_out, True))
    report(f"with {len(unrelated[1::2])} more rows", verdicts(crowded, held_out, True))
    report("held-out near misses", verdicts(listed, held_out, False))
    firsts = [next(iter(strays[text].values()), None) for text in side(held_out, "a")]
    report("held-out problems, against those rows alone", firsts)
    report("all true pairs", verdicts(listed, pairs, True))
    return recall < TARGET


if __name__ == "__main__":
    default = Path(__file__).parents[2] / "shared/problems"
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else default))
