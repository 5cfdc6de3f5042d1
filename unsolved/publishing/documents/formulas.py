"""Parse a formula, and write it anew from allowed commands in a form that TeX accepts.

Nothing is copied through: each token of the result is in `allowed`, or is a spelled character.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from unsolved.publishing.documents import allowed
from unsolved.publishing.documents.characters import as_typed, spelled, styled
from unsolved.publishing.markup import tidy
from unsolved.text import symbols

MOST_COLUMNS = 30
_MOST_TOKENS = 2000  # TeX cannot measure a line of many more
_DEEPEST, _REPEATING_DEPTH = 24, 7
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.S)
_ROW_SPACE = re.compile(r"(?<=\\\\)\*?\[-?[\d.]+ ?[a-z]{2}\]")  # the "[2pt]" of "\\[2pt]"
_ENDS = {"", "}", "&", r"\\", r"\right", r"\middle", r"\end"}
_SCRIPTS = {"^", "_", "'"}
_ESCAPED = {"#": r"\#", "%": r"\%", "$": r"\$", '"': r"\text{''}"}
_WITH_LIMITS = allowed.OPERATORS | {r"\mathop", r"\operatorname", r"\underbrace", r"\overbrace"}
_COMMAND = re.compile(r"\\[a-zA-Z]+")

_LETTER = re.compile(r"\{(?:\\?\w+|\\math(?:rm|bf|it|sf|cal|bb|frak)\{\w+\})\}")
_AFTER_DOTS = allowed.SYMBOLS - {r"\not"}


class _Malformed(Exception):
    pass


def rewritten(latex: str) -> str | None:
    """Return None for a formula that does not parse."""
    tokens = _TOKEN.findall(_ROW_SPACE.sub("", latex))
    if len(tokens) > _MOST_TOKENS:
        return None
    try:
        table = _Parser(tokens).rows(until="")
        if len(table) == len(table[0]) == 1:
            return table[0][0]
        return _environment("aligned" if any(row[1:] for row in table) else "gathered", table)
    except _Malformed:
        return None


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens, self.depth = deque(tokens), 0

    def peek(self) -> str:
        """Return the next token of the formula proper, or "" at its end."""
        while self.tokens:
            token = self.tokens[0]
            if token.isspace() or token in allowed.IGNORED:
                self.tokens.popleft()
            elif token in allowed.IGNORED_WITH_ARGUMENT:
                self.tokens.popleft()
                self.verbatim()
            elif (other := _respelled(token)) != token:
                self.tokens.popleft()
                self.tokens.extendleft(reversed(_TOKEN.findall(other)))
            else:
                return token
        return ""

    def take(self, among: Collection[str] | None = None) -> str:
        token = self.peek()
        if among is not None and token not in among:
            raise _Malformed
        return self.tokens.popleft() if token else ""

    def verbatim(self) -> str:
        """Return an argument as it was typed."""
        while self.tokens and (self.tokens[0].isspace() or self.tokens[0] == "*"):
            self.tokens.popleft()
        found, depth = [], 0
        while self.tokens:
            found.append(self.tokens.popleft())
            depth += (found[-1] == "{") - (found[-1] == "}")
            if depth == 0:
                return "".join(found[1:-1] or found[:1] * (len(found) == 1))
            if depth < 0:
                break
        raise _Malformed

    def rows(self, until: str) -> list[list[str]]:
        table = [[self.sequence()]]
        while (token := self.take({"&", r"\\", until})) != until:
            if token == "&":
                table[-1].append(self.sequence())
            else:
                table.append([self.sequence()])
        return table[:-1] if table[1:] and table[-1] == [""] else table

    def sequence(self, also_until: str = "") -> str:
        items: list[str] = []
        while (token := self.peek()) not in _ENDS and token != also_until:
            if token in allowed.INFIXES and allowed.INFIXES.intersection(items):
                raise _Malformed
            if token in allowed.INFIXES or token in allowed.SPACES:
                items.append(self.take())
            elif token in allowed.FONT_SWITCHES:
                items.append(self.switched(also_until))
            elif token in (r"\limits", r"\nolimits", r"\hline"):  # with nothing to act on
                self.take()
            else:
                items.append(self.scripted())
        joined = symbols.join(items)
        return f"{{{joined}}}" if allowed.INFIXES.intersection(items) else joined

    def switched(self, also_until: str) -> str:
        r"""Write `\rm ab` as `\mathrm{ab}`: the old form upsets the commands that follow it."""
        command = rf"\math{self.take()[1:]}"
        with self.deeper(1):
            return styled(command, f"{{{self.sequence(also_until)}}}")

    @contextmanager
    def deeper(self, cost: int) -> Iterator[None]:
        self.depth += cost
        if self.depth > _DEEPEST:
            raise _Malformed
        yield
        self.depth -= cost

    def scripted(self) -> str:
        """A second script of one kind is left, and so gets an empty base of its own."""
        first = self.peek()
        written = "{}" if first in _SCRIPTS else self.atom()
        if first in _WITH_LIMITS and self.peek() in (r"\limits", r"\nolimits"):
            written += self.take()
        is_dressed = first in allowed.ACCENTS | allowed.ALPHABETS
        if is_dressed and self.peek() in _SCRIPTS and not _LETTER.fullmatch(written[len(first) :]):
            written = f"{{{written}{{}}}}"  # these may drop their braces, so that scripts clash
        taken: set[str] = set()
        while (mark := self.peek()) in _SCRIPTS and (kind := mark.replace("'", "^")) not in taken:
            taken.add(kind)
            while self.peek() == "'":
                written += self.take()
            if self.peek() == kind:
                written += self.take() + self.argument()
        return written

    def argument(self) -> str:
        if self.peek() in allowed.SPACES:
            return f"{{{self.take()}}}"
        is_group, atom = self.peek() == "{", self.atom()
        return atom if is_group else f"{{{atom}}}"

    def atom(self) -> str:
        token = self.take()
        if token in _ENDS or token in _SCRIPTS or token in allowed.INFIXES:
            raise _Malformed
        with self.deeper(_REPEATING_DEPTH if token in allowed.REPEATING else 1):
            return self.after(token)

    def after(self, token: str) -> str:
        if token == "{":
            inside = self.sequence()
            self.take({"}"})
            # TeX drops the braces round a lone accent, whose scripts then clash with any outside.
            has_accent = allowed.ACCENTS.intersection(_COMMAND.findall(inside))
            return f"{{{inside}{'{}' if has_accent and _SCRIPTS & {*inside} else ''}}}"
        if token in allowed.ARGUMENTS:
            return self.with_arguments(token)
        if token in allowed.TEXTS:
            return f"{token}{{{_words(self.verbatim())}}}"
        if token in allowed.SIZES:
            return symbols.join([token, self.delimiter()])
        if token == r"\left":
            return self.fenced()
        if token == r"\begin":
            return self.environment()
        if token == r"\substack":
            self.take({"{"})
            lines = ["".join(f"{{{cell}}}" for cell in row) for row in self.rows(until="}")]
            return token + "{" + r"\\".join(lines) + "}"
        if token in (r"\tag", r"\eqref"):
            space = r"\qquad" if token == r"\tag" else ""
            return rf"{space}\text{{({_words(self.verbatim())})}}"
        if "dots" in token and self.peek()[1:].isalpha() and self.peek() not in _AFTER_DOTS:
            return _symbol(token) + "{}"  # amsmath looks ahead, and trips on some commands
        return _symbol(token)

    def with_arguments(self, command: str) -> str:
        option = ""
        if command == r"\operatorname" and self.peek() == "*":
            option = self.take()
        if command in allowed.WITH_OPTION and self.peek() == "[":
            self.take()
            inside = self.sequence(also_until="]")
            option = f"[{inside}]" if inside.isalnum() else f"[{{}}{{{inside}}}]"
            self.take({"]"})
        arguments = [self.argument() for _ in range(allowed.ARGUMENTS[command])]
        if command in allowed.ACCENTS and not _LETTER.fullmatch(arguments[0]):
            inner = _COMMAND.findall(arguments[0])
            if r"\boldsymbol" in inner and allowed.ACCENTS.intersection(inner):
                raise _Malformed
            arguments = [f"{{{{}}{arguments[0][1:]}"]  # amsmath looks inside for further accents
        ending = "{}" if command == r"\mod" else ""  # it drops its argument's braces
        return styled(command + option, "".join(arguments)) + ending

    def delimiter(self) -> str:
        token = self.take(allowed.DELIMITERS | {"<", ">", r"\mid", r"\setminus"})
        others = {"<": r"\langle", ">": r"\rangle", r"\mid": "|", r"\setminus": r"\backslash"}
        return _symbol(others.get(token, token))

    def fenced(self) -> str:
        parts = [r"\left", self.delimiter()]
        while r"\right" not in parts:
            parts += [self.sequence(), self.take({r"\middle", r"\right"}), self.delimiter()]
        return symbols.join(parts)

    def environment(self) -> str:
        given = self.verbatim()
        name = allowed.SIMILAR_ENVIRONMENTS.get(given, given)
        if name not in allowed.ENVIRONMENTS:
            raise _Malformed
        columns = re.sub(r"\{.*?\}|[^lcr|]", "", self.verbatim()) if name == "array" else ""
        table = self.rows(until=r"\end")
        if self.verbatim() != given:
            raise _Malformed
        return _environment(name, table, columns)


def _environment(name: str, table: list[list[str]], columns: str = "") -> str:
    width = max(map(len, table))
    if max(width, len(columns) / 2) > MOST_COLUMNS:
        raise _Malformed
    if name == "cases" and width > 2:
        return rf"\left\lbrace{_environment('array', table, 'l' * width)}\right."
    name = "matrix" if name == "gathered" and width > 1 else name
    lacking = width - len(columns.replace("|", ""))
    layout = f"{{{columns}{'c' * lacking}}}" if name == "array" else ""
    # A row that starts with "[" or "*" would be read as an option.
    body = r"\\".join(re.sub(r"^(?=[\[*])", "{}", "&".join(row)) for row in table)
    return rf"\begin{{{name}}}{layout}{body}\end{{{name}}}"


def _respelled(token: str) -> str:
    if token.isascii() or len(token) > 1:
        return allowed.SYNONYMS.get(token, token)
    latex = symbols.spell(token)
    return latex if latex.isascii() else token


def _words(source: str) -> str:
    bare = re.sub(r"\\(?:rm|it|bf|em|sf|normalfont|upshape)\b\s*", "", source)
    # The marks keep the spaces at its ends, which part it from the symbols round it.
    plain = tidy(f".{bare}.")[1:-1].replace("~", " ").replace(r"\$", "$")
    return as_typed(source) if "\\" in plain else spelled(re.sub("[{}]", "", plain))


def _symbol(token: str) -> str:
    if token in allowed.SYMBOLS:
        return {r"\{": r"\lbrace", r"\}": r"\rbrace"}.get(token, token)
    if token.startswith("\\"):
        return rf"\text{{{as_typed(token)}}}"
    if token.isascii() and token.isprintable():
        return _ESCAPED.get(token, token)
    return rf"\text{{{spelled(token)}}}"
