"""Turn a file's bytes into a Document."""

from __future__ import annotations

import hashlib
import re
from dataclasses import replace

from unsolved.reading.notice import printed_license
from unsolved.reading.pdf import read_pdf
from unsolved.reading.positions import coverage, place
from unsolved.reading.tex import read_tex
from unsolved.reading.tex.archive import gunzip, is_tar, is_zip
from unsolved.reading.web import read_html, read_markdown, read_text
from unsolved.reading.witness import witnessed
from unsolved.records import LIMITS, Document, Input, Kind, Limits, UnreadableError
from unsolved.text.encoding import decode
from unsolved.text.signatures import is_not, is_pdf

__all__ = ["read", "read_input", "read_with_source"]

_GZIP = b"\x1f\x8b"
_TEX = re.compile(r"\\(documentclass|documentstyle|begin\{document\}|input\s*amstex|bye\b)")
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.I)  # "<!DOCTYPE html"
_SAME_PAPER = 0.6  # the share of a PDF's words that its source must have


def read(data: bytes, name: str, limits: Limits = LIMITS) -> Document:
    """Read a file of any supported format, or raise UnreadableError with the cause."""
    if not data.strip():
        raise UnreadableError("the file is empty")
    limits.check_size(len(data))
    try:
        document = _read(data, name.lower(), limits)
    except RecursionError:
        raise UnreadableError("the file nests its parts too deeply") from None
    if not any(block.plain.strip() for block in document.blocks):
        raise UnreadableError("; ".join(["the file has no text", *document.notices]))
    own = (b.plain for b in document.blocks if b.kind is not Kind.CAPTION)
    licence = printed_license(document.metadata.license or "", own)
    return replace(document, metadata=replace(document.metadata, license=licence))


def read_input(given: Input, limits: Limits = LIMITS) -> Document:
    if given.tex is None:
        return read(given.data, given.name or given.source, limits)
    return read_with_source(given.data, given.tex, given.tex_name, limits)


def read_with_source(
    pdf: bytes, source: bytes, source_name: str, limits: Limits = LIMITS
) -> Document:
    """Read a paper's text from its TeX and its pages from its PDF; or from whichever will do."""
    try:
        written = read(source, source_name, limits)
    except UnreadableError as error:
        return _noting(
            read(pdf, "paper.pdf", limits), f"read from the PDF alone; its TeX failed: {error}"
        )
    try:
        printed = read(pdf, "paper.pdf", limits)
    except UnreadableError as error:
        return _noting(written, f"read from the TeX alone; its PDF failed: {error}")
    if coverage(written, printed) < _SAME_PAPER:
        return _noting(printed, f"read from the PDF alone; {source_name} lacks much of its text")
    return witnessed(place(written, printed), printed)


def _noting(document: Document, notice: str) -> Document:
    return replace(document, notices=(*document.notices, notice))


def _read(data: bytes, name: str, limits: Limits) -> Document:
    file_hash = hashlib.sha256(data).hexdigest()
    packed = data.startswith(_GZIP)
    if packed:
        data, name = gunzip(data, limits), name.removesuffix(".gz")
    if data.startswith(_GZIP):
        raise UnreadableError("the archive holds another archive, which is not unpacked")
    if is_tar(data) or is_zip(data):  # first, as its first member may be a PDF
        return read_tex(data, file_hash, limits)
    if name.endswith(".pdf") or is_pdf(data):
        return read_pdf(data, file_hash, limits)
    if name.endswith((".tar", ".tgz")) and not packed:
        raise UnreadableError("the file is not a tar archive")
    if name.endswith(".zip"):
        raise UnreadableError(f"the file {is_not('a zip archive', data)}")
    text = decode(data)
    if name.endswith((".html", ".htm", ".xhtml")) or _HTML.match(text):
        return read_html(text, file_hash)
    if name.endswith((".md", ".markdown", ".qmd", ".rmd")):
        return read_markdown(text, file_hash)
    if name.endswith((".tex", ".ltx")) or _TEX.search(text):
        return read_tex(data, file_hash, limits)
    if name.endswith(".txt"):
        return read_text(text, file_hash)
    raise UnreadableError("the file is not PDF, TeX, HTML, Markdown or plain text (.txt)")
