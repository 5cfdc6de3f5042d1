"""Collect the blocks of a marked-up document, as its reader walks through it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from unsolved.reading.heads import (
    BIBLIOGRAPHY,
    REFERENCE_KEY,
    RUN_IN_LEVEL,
    Head,
    parse_head,
    parse_marker,
    parse_section,
)
from unsolved.reading.writer import Writer, concatenate, cut
from unsolved.records import DONE, Block, Content, Kind

_SENTENCE_ENDS = (".", "?", "!", ".$$", "?$$", ".)", "?)", ".$")


@dataclass
class _Open:
    kind: Kind
    label: str | None = None
    note: str | None = None
    level: int = 0


class Outline:
    def __init__(self) -> None:
        self.out = Writer()
        self._blocks: list[Block] = []
        self._asides: list[Block] = []
        self._open: list[_Open] = []
        self._current = _Open(Kind.PARAGRAPH)
        self._bibliography = False
        self._unmarked = False  # the last block is a statement whose end no markup shows

    @property
    def in_statement(self) -> bool:
        return self._current.kind in (Kind.STATEMENT, Kind.ABSTRACT)

    def blocks(self) -> tuple[Block, ...]:
        self._flush()
        return (*(b for b in self._blocks if b.text or b.label), *self._asides)

    def paragraph(self) -> None:
        if self._current.kind is Kind.PARAGRAPH:
            self._flush()
        else:
            self.out.new_line()

    def heading(self, content: Content, number: str | None, level: int) -> None:
        self._flush()
        self._open, self._current, self._unmarked = [], _Open(Kind.PARAGRAPH), False
        if not number:
            number, start = parse_section(content.text)
            content = cut(content, start)
        self._bibliography = bool(BIBLIOGRAPHY.fullmatch(content.text))
        if content.text:
            self._blocks.append(Block.of(Kind.HEADING, content, number, level=level))

    def aside(self, kind: Kind, content: Content, label: str | None) -> None:
        if content.text:
            self._asides.append(Block.of(kind, content, label))

    def open(self, kind: Kind, label: str | None, note: str | None = None, level: int = 0) -> None:
        """Start a block that lasts until `close`. An item inside a statement stays part of it."""
        self._open.append(self._current)
        if self.in_statement and kind is Kind.ITEM:
            self.out.new_line()
            self.out.text(f"{label or ''} ")
        else:
            self._flush()
            self._current = _Open(kind, label, note, level)

    def name_statement(self, head: Head) -> None:
        self._current.label, self._current.note = head.label, head.note

    def close(self) -> None:
        outer = self._open.pop() if self._open else _Open(Kind.PARAGRAPH)
        if outer is self._current:
            self.out.new_line()
        else:
            self._flush()
            self._current = outer

    def _flush(self) -> None:
        content, block = self.out.content(), self._current
        self.out = Writer()
        if not content.text:
            return
        if self._bibliography and block.kind in (Kind.PARAGRAPH, Kind.ITEM):
            self._add_reference(content, block.label)
        elif self._joins_last(content, block):
            last = self._blocks.pop()
            marker = f"{block.label} " if block.label else ""
            joint = " " if "$$" in (content.text[:2], last.text[-2:]) and not marker else "\n"
            whole = concatenate(last.content, joint + marker, content)
            self._blocks.append(Block.of(last.kind, whole, last.label, last.note, last.level))
        else:
            self._unmarked = False
            self._blocks.append(self._classified(content, block))
        if block.kind is not Kind.PARAGRAPH:
            # What follows a nested block is the rest of this one, and needs no second label.
            block.kind, block.label, block.note = Kind.PARAGRAPH, None, None

    def _add_reference(self, content: Content, label: str | None) -> None:
        if key := REFERENCE_KEY.match(content.text):
            content, label = cut(content, key.end()), key["key"] or key["number"]
        self._blocks.append(Block.of(Kind.REFERENCE, content, label and label.strip("[]. ")))

    def _joins_last(self, content: Content, block: _Open) -> bool:
        if not self._blocks or block.kind not in (Kind.PARAGRAPH, Kind.ITEM):
            return False
        last, text = self._blocks[-1], content.text
        if (head := parse_head(text)) and head.stopped:
            return False
        unfinished = not last.text.endswith(_SENTENCE_ENDS)
        if self._unmarked:
            listing = block.kind is Kind.ITEM and (
                "\n" in last.text or block.label in ("(a)", "1.")
            )
            return unfinished or listing or text.startswith("$$")
        broken = text.startswith("$$") or (last.text.endswith("$$") and text[0].islower())
        return block.kind is last.kind is Kind.PARAGRAPH and unfinished and broken

    def _classified(self, content: Content, block: _Open) -> Block:
        """Find the statements and items that are marked only by how their text begins."""
        text = content.text
        head = parse_head(text)
        emphatic = bool(content.emphasis) and content.emphasis[0][0] == 0
        set_apart = head and emphatic and content.emphasis[0][1] <= head.end
        if head and (head.stopped or set_apart):
            body = cut(content, head.end)
            if head.titles_list and block.kind is Kind.PARAGRAPH:
                self._blocks.append(Block.of(Kind.HEADING, head.label, level=RUN_IN_LEVEL))
                return Block.of(Kind.PARAGRAPH, body)
            if block.kind is Kind.STATEMENT and head.label.split()[0] in (block.label or ""):
                return Block.of(Kind.STATEMENT, body, head.label, head.note or block.note)
            if block.kind in (Kind.PARAGRAPH, Kind.ITEM):
                self._unmarked = block.kind is Kind.PARAGRAPH
                kind = Kind.ABSTRACT if head.label == "Abstract" else Kind.STATEMENT
                return Block.of(kind, body, head.label, head.note)
        bold_line = content.emphasis == ((0, len(text.rstrip(":"))),) and len(text) < 70
        if block.kind is Kind.PARAGRAPH and bold_line and text[-1] not in ".?" and "," not in text:
            return Block.of(Kind.HEADING, text, level=RUN_IN_LEVEL)
        if block.kind is Kind.PARAGRAPH and (marker := parse_marker(text)):
            return Block.of(Kind.ITEM, cut(content, marker[1]), marker[0], level=1)
        if block.kind is Kind.ITEM and (box := re.match(r"\[([ xX])\]", text)):
            label = block.label if box[1] == " " else DONE
            return Block.of(Kind.ITEM, cut(content, box.end()), label, level=block.level)
        if block.kind is Kind.ITEM and block.label == "•" and (marker := parse_marker(text)):
            return Block.of(Kind.ITEM, cut(content, marker[1]), marker[0], level=block.level)
        return Block.of(block.kind, content, block.label, block.note, block.level)
