"""Rebuild the text that a dataset withholds, from its papers, into a private copy."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from unsolved.pipeline.faults import contained
from unsolved.pipeline.report import OnStep, Outcome, steps
from unsolved.pipeline.workers import Workers
from unsolved.publishing import refilling
from unsolved.publishing.recipes import FOUND_QUOTES, Quote, sha256
from unsolved.publishing.refilling import Gap
from unsolved.publishing.requoting import quotes_in
from unsolved.records import Input, Metadata, OutageError, StoppedError, UnreadableError, UsageError
from unsolved.records.errors import SOME_FAILED
from unsolved.settings import Settings
from unsolved.sources import downloads, locators
from unsolved.sources.net.http import Web
from unsolved.store.db.drafts import written

GAPS = "not-rebuilt.jsonl"
_WARNING = (
    "\n\n## Rehydrated copy\n\nDo not pass this copy on: the rows whose `text_included` is false"
    " have had their text rebuilt from the papers, under no licence to share it.\n"
)


@dataclass
class Rehydrated(Outcome):
    folder: str = ""
    rows: int = 0
    withheld: int = 0
    rebuilt: int = 0  # of those, in full
    gaps: list[Gap] = field(default_factory=list)

    def exit_status(self) -> int:
        return super().exit_status() or (SOME_FAILED if self.gaps else 0)


@dataclass(frozen=True)
class _Paper:
    link: str
    files: tuple[str, ...]


def rehydrate(
    dataset: Path,
    target: Path | None,
    settings: Settings,
    papers: Path | None = None,
    on_step: OnStep = lambda _: None,
) -> Rehydrated:
    """`papers` is a folder of files to use before arXiv is asked. No store is needed."""
    files = refilling.data_files(dataset)
    if papers and not papers.is_dir():
        raise UsageError(f"there is no folder of papers at {papers}")
    target = target or Path(f"{dataset.resolve()}-rehydrated")
    wanted: dict[_Paper, set[Quote]] = defaultdict(set)
    for link, recipe in (pair for file in files for pair in refilling.recipes_in(file)):
        wanted[_Paper(link, recipe.files)].update(recipe.quotes)
    outcome = Rehydrated(folder=str(target))
    try:
        _claim(target, dataset)
        found, causes = _found_before(target / FOUND_QUOTES), dict[str, str]()
        lacking = {p: [q for q in own if q.sha256 not in found] for p, own in wanted.items()}
        lacking = {paper: quotes for paper, quotes in lacking.items() if quotes}
        causes |= {paper.link: "the run stopped before its paper" for paper in lacking}
        with outcome.noting_a_stop(), (target / FOUND_QUOTES).open("a", encoding="ascii") as log:
            for paper, quotes, cause in _read_all(lacking, papers, settings, outcome, on_step):
                found |= {sha256(quote): quote for quote in quotes}
                causes[paper.link] = cause
                print(*map(json.dumps, quotes), sep="\n", file=log, flush=True)
        _write(dataset, files, target, found, causes, outcome)
    except OSError as error:
        raise StoppedError(f"{target} cannot be written: {error}") from error
    return outcome


def _claim(target: Path, dataset: Path) -> None:
    if target.resolve().is_relative_to(dataset.resolve()):
        raise UsageError(f"{target} is in the dataset, with which its text might be passed on")
    if not target.absolute().parent.is_dir():
        raise UsageError(f"the folder {target.parent} does not exist")
    is_free = not target.exists() or (target.is_dir() and not any(target.iterdir()))
    if not (is_free or (target / FOUND_QUOTES).is_file()):
        raise UsageError(f"{target} has files that would be overwritten; name another folder")
    target.mkdir(exist_ok=True)
    (target / FOUND_QUOTES).touch()
    (target / "data").mkdir(exist_ok=True)


def _found_before(log: Path) -> dict[str, str]:
    found = {}
    for line in log.read_bytes().splitlines():
        with suppress(ValueError):  # a line that a kill cut short is looked for again
            quote = str(json.loads(line))
            found[sha256(quote)] = quote
    return found


def _read_all(
    lacking: Mapping[_Paper, list[Quote]],
    folder: Path | None,
    settings: Settings,
    outcome: Outcome,
    on_step: OnStep,
) -> Iterator[tuple[_Paper, list[str], str]]:
    """Yield each paper with the quotes that it has, and why any others are missing."""
    report = steps(on_step, len(lacking))
    local = _by_hash(folder) if folder and lacking else {}
    with closing(Web(settings)) as web, closing(Workers(settings)) as workers:
        for paper, wanted in lacking.items():
            quotes, cause = [], "its paper, as this release reads it, has no text with that hash"
            try:
                with contained(paper.link):
                    given = _at_hand(paper, local) or _from_arxiv(paper, web)
                    task = partial(quotes_in, given, settings.limits, wanted)
                    quotes = workers.call(task, settings.limits)
                said = f"{len(quotes)} of {len(wanted)} quotes"
            except (UnreadableError, OutageError) as error:
                said = cause = str(error)
                if isinstance(error, OutageError):
                    outcome.note_outage(error)
            yield paper, quotes, cause
            report(paper.link, said)


def _by_hash(folder: Path) -> dict[str, Path]:
    files = {}
    for path in filter(Path.is_file, folder.rglob("*")):
        with suppress(OSError), path.open("rb") as file:
            files[hashlib.file_digest(file, "sha256").hexdigest()] = path
    return files


def _at_hand(paper: _Paper, local: Mapping[str, Path]) -> Input | None:
    if not paper.files or not local.keys() >= set(paper.files):
        return None
    main, *source = (local[name] for name in paper.files)
    tex, tex_name = (source[0].read_bytes(), source[0].name) if source else (None, "")
    return Input(str(main), main.read_bytes(), tex, tex_name)


def _from_arxiv(paper: _Paper, web: Web) -> Input:
    """Fetch from no other site: the addresses in a dataset are a stranger's."""
    locator = locators.parse(paper.link)
    if not locator or locator.scheme != "arxiv":
        raise UnreadableError("its paper is not on arXiv; give a folder that has it to --papers")
    if len(paper.files) > 1:
        wanted = Metadata(arxiv_id=locator.value, version=locator.version)
        return downloads.from_arxiv(web, wanted, source_is_optional=False)[0]
    version = f"v{locator.version}" if locator.version else ""
    return Input(*downloads.arxiv_pdf(web, locator.value + version), name="paper.pdf")


def _write(
    dataset: Path,
    files: Sequence[Path],
    target: Path,
    found: Mapping[str, str],
    causes: Mapping[str, str],
    outcome: Rehydrated,
) -> None:
    for stale in {*(target / "data").glob("*.parquet")} - {target / "data" / f.name for f in files}:
        stale.unlink()
    for file in files:
        rows, withheld, gaps = refilling.refill(file, target / "data" / file.name, found, causes)
        outcome.rows += rows
        outcome.withheld += withheld
        outcome.gaps += gaps
    outcome.rebuilt = outcome.withheld - len(outcome.gaps)
    card = dataset / "README.md"
    with written(target / card.name) as draft:
        draft.write_bytes((card.read_bytes() if card.is_file() else b"") + _WARNING.encode())
    with written(target / GAPS) as draft:
        draft.write_text("".join(json.dumps(asdict(gap)) + "\n" for gap in outcome.gaps))
