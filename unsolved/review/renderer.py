"""Fill the templates. They escape everything that is not already safe markup."""

from __future__ import annotations

import re
from typing import Any

from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from unsolved.agents.subjects import AREAS, FIELDS
from unsolved.publishing.typeset import differences, paragraphs, typeset
from unsolved.records import State, Status
from unsolved.records.estimate import wilson
from unsolved.review.attempts import marked, marks
from unsolved.review.cards import EXPLAINED
from unsolved.review.highlights import has_all, with_gaps, with_words
from unsolved.review.verdicts import REJECTIONS
from unsolved.text.latex import opening
from unsolved.text.words import counted

_TEMPLATES = Environment(
    loader=PackageLoader("unsolved.review"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "typeset": typeset,
    "paragraphs": paragraphs,
    "opening": opening,
    "counted": counted,
    "with_gaps": with_gaps,
    "with_words": with_words,
    "spaced": lambda name: str(name).replace("_", " "),
}
_TEMPLATES.tests["web"] = lambda url: bool(re.match("https?://", str(url)))
_TEMPLATES.tests["with_all"] = has_all
_TEMPLATES.globals |= {
    "AREAS": sorted(AREAS),
    "EXPLAINED": EXPLAINED,
    "FIELDS": FIELDS,
    "REJECTIONS": REJECTIONS,
    "STATES": list(State),
    "STATUSES": list(Status),
    "differences": differences,
    "marked": marked,
    "marks": marks,
    "wilson": wilson,
}


def filled(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def page(template: str, **values: Any) -> HTMLResponse:
    return HTMLResponse(filled(template, **values))
