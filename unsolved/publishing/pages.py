"""Fill the HTML templates of documents, digests and the site. All that is not markup is escaped."""

from __future__ import annotations

import re
from datetime import date
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from unsolved.publishing.entries import STATUS_NAMES, web_address
from unsolved.publishing.markup import tidy, untypeset
from unsolved.publishing.typeset import paragraphs, typeset
from unsolved.text.latex import opening
from unsolved.text.words import counted


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def _inline(text: str) -> Markup:
    """Typeset a title or a preview, where a display has no place."""
    return typeset(re.sub(r"(?<!\\)\$\$", "$", text))


_TEMPLATES = Environment(
    loader=PackageLoader("unsolved.publishing"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "counted": counted,
    "day": day,
    "inline": _inline,
    "opening": opening,
    "paragraphs": paragraphs,
    "status_name": STATUS_NAMES.__getitem__,
    "tidy": tidy,
    "untypeset": untypeset,
    "web_address": web_address,
}


def filled(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
