"""YAML as plain data, built from the parser's events: scalars stay text and each entry keeps its line."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

import yaml

from planner.errors import BadInput, Mistake
from planner.model.reading import read_text

MOST_CHARACTERS = 32_000_000
MOST_BYTES = 128 * 2**20
"""Room for that many characters of four bytes each."""
MOST_VALUES = 1_500_000
MOST_COPIED = 4_000_000
"""Characters that aliases may stand for, in all."""
DEEPEST = 32
_NOTHING = frozenset(("", "~", "null", "Null", "NULL"))
_MERGE = object()
_QUOTE_IT = "If this is text, put it in double quotes"
Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def folded(key: str) -> str:
    """One spelling for `Not-Before`, `not before` and `not_before`."""
    return re.sub(r"[\s-]+", "_", key.strip().lower())


@dataclass
class Document:
    """A file's mappings, lists and text. An empty or null value is None."""

    file: str
    data: Any = None
    mistakes: list[Mistake] = field(default_factory=list)
    """Those that leave the rest readable, such as a repeated key."""
    lines: dict[int, dict[Any, int]] = field(default_factory=dict)
    """For each container, by identity, the line of each entry."""

    def line_of(self, path: Iterable[str | int]) -> int:
        """The line of the deepest entry on this path. Text also finds itself in a list."""
        node, line = self.data, 1
        for step in path:
            lines = self.lines.get(id(node), {})
            if step not in lines:
                if isinstance(node, list) and step in node:
                    step = node.index(step)
                elif isinstance(node, dict) and isinstance(step, int):
                    continue  # One entry stood for a list of one.
                else:
                    step = next((key for key in lines if folded(str(key)) == step), "")
            if step not in lines:
                break
            node, line = node[step], lines[step]
        return line


@dataclass(slots=True)
class _Anchored:
    value: Any
    characters: int
    depth: int


class _Builder:
    def __init__(self, text: str, file: str) -> None:
        self.next: Callable[[], Any] = Parser(text).get_event
        self.document = Document(file)
        self.anchors: dict[str, _Anchored] = {}
        self.copied = 0
        self.deepest = 0
        self.end = 0
        self.kept: list[Any] = []  # A dropped container's identity must not be given to another.

    def note(self, message: str, event: Any) -> None:
        self.document.mistakes.append(Mistake(message, self.document.file, event.start_mark.line + 1))

    def stop(self, message: str, event: Any) -> NoReturn:
        self.note(message, event)
        raise BadInput(*self.document.mistakes)

    def build(self) -> Document:
        self.next()
        while isinstance(start := self.next(), yaml.DocumentStartEvent):
            value = self.value(self.next(), 0)
            if self.document.data is None:
                self.document.data = value
            elif value is not None:
                self.stop("a second document starts here. Remove the --- line, or split the file", start)
            self.next()
        return self.document

    def value(self, event: Any, depth: int) -> Any:
        if type(event) is yaml.AliasEvent:
            return self.copy(event, depth)
        if event.tag is not None and event.tag != "tag:yaml.org,2002:str":
            self.note(f"a value that starts with ! is a YAML tag, and none is used here. {_QUOTE_IT}", event)
        if event.anchor is None:
            return self.content(event, depth)
        copied, deepest, self.deepest = self.copied, self.deepest, depth
        value = self.content(event, depth)
        characters = self.end - event.start_mark.index + self.copied - copied
        self.anchors[event.anchor] = _Anchored(value, characters, self.deepest - depth)
        self.deepest = max(deepest, self.deepest)
        return value

    def passed(self, event: Any) -> None:
        self.end = event.end_mark.index

    def reach(self, depth: int, event: Any) -> None:
        if depth > DEEPEST:
            self.stop(f"this is nested more than {DEEPEST} levels deep. Check the brackets", event)
        if depth > self.deepest:
            self.deepest = depth

    def copy(self, event: Any, depth: int) -> Any:
        anchored = self.anchors.get(event.anchor)
        if anchored is None:
            self.stop(f"*{event.anchor} needs a finished &{event.anchor} above it. {_QUOTE_IT}", event)
        self.copied += anchored.characters
        if self.copied > MOST_COPIED:
            self.stop(f"aliases expand to more than {MOST_COPIED:,} characters. Use fewer of them", event)
        self.reach(depth + anchored.depth, event)
        return anchored.value

    def content(self, event: Any, depth: int) -> Any:
        if type(event) is yaml.ScalarEvent:
            self.passed(event)
            return None if event.value in _NOTHING and not event.style and not event.tag else event.value
        self.reach(depth + 1, event)
        lines: dict[Any, int] = {}
        fill = self.mapping if type(event) is yaml.MappingStartEvent else self.sequence
        container = fill(lines, depth + 1)
        self.document.lines[id(container)] = lines
        self.kept.append(container)
        return container

    def sequence(self, lines: dict[Any, int], depth: int) -> list[Any]:
        items: list[Any] = []
        while type(event := self.next()) is not yaml.SequenceEndEvent:
            bare = type(event) is yaml.ScalarEvent and event.anchor is None and event.tag is None
            item = (bare and event.value) or self.value(event, depth)
            if item is None:
                item = getattr(event, "value", "") or None  # In a list, `null` can only be an id.
            if item is not None:
                lines[len(items)] = event.start_mark.line + 1
                items.append(item)
        self.passed(event)
        return items

    def key(self, event: Any, depth: int) -> Any:
        key = self.value(event, depth)
        if type(event) is yaml.ScalarEvent:
            key = event.value
            if key == "<<" and not event.style:
                return _MERGE
        if not isinstance(key, str):
            self.stop(f"a list or mapping cannot be a key. {_QUOTE_IT}", event)
        return unicodedata.normalize("NFC", key)

    def mapping(self, lines: dict[Any, int], depth: int) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        merged: list[dict[str, Any]] = []
        scalar, end, following = yaml.ScalarEvent, yaml.MappingEndEvent, self.next
        while type(event := following()) is not end:
            # Nearly every key and value is bare text, which skips the general path.
            bare = type(event) is scalar and event.anchor is None and event.tag is None
            if not (bare and (key := event.value).isascii() and key != "<<"):
                key = self.key(event, depth)
            item = following()
            bare = type(item) is scalar and item.anchor is None and item.tag is None
            value = item.value if bare and item.value not in _NOTHING else self.value(item, depth)
            if key is _MERGE:
                sources = value if isinstance(value, list) else [value]
                if not all(isinstance(source, dict) for source in sources):
                    self.stop("<< takes a mapping or a list of them, as in <<: *hall", event)
                merged += sources
            elif key in entries:
                self.note(f'"{key}" is already on line {lines[key]}. Remove or rename one', event)
            else:
                entries[key], lines[key] = value, event.start_mark.line + 1
        self.passed(event)
        for source in merged:
            for key in (key for key in source if key not in entries):
                entries[key], lines[key] = source[key], self.document.lines[id(source)][key]
        return entries


def _advice(error: yaml.MarkedYAMLError, row: str) -> str:
    indent = row[: len(row) - len(row.lstrip())]
    if indent.strip(" "):
        return f"Indent with plain spaces, not {'tabs' if chr(9) in indent else 'wide ones'}"
    if row.startswith("```"):
        return "Remove the ``` lines around the text"
    if "quoted scalar" in str(error.context):
        return "Close the quote. For text with a backslash, use single quotes"
    if "flow" in str(error.context):
        return "Close each { and [, and quote any text that holds one of , : ? [ ] { }"
    if "mapping values" in str(error.problem):
        return "Quote any text that holds a colon, and check this line's indentation"
    if "simple key" in str(error.context):
        return "Write key: value, with a space after the colon"
    return "Line it up with the entries beside it, and quote text that starts with a symbol"


def _syntax(error: yaml.MarkedYAMLError, text: str, file: str) -> Mistake:
    # An unclosed bracket or quote is noticed far below the line that opened it.
    unclosed = any(word in str(error.context) for word in ("flow", "quoted scalar", "simple key"))
    mark = (error.context_mark if unclosed else None) or error.problem_mark
    number = mark.line if mark else 0
    row = "".join(text.split("\n")[number : number + 1])
    return Mistake(f"this is not valid YAML: {error.problem}. {_advice(error, row)}", file, number + 1)


def parse_yaml(text: str, file: str) -> Document:
    if len(text) > MOST_CHARACTERS or sum(map(text.count, ",\n")) > MOST_VALUES:
        limits = f"{MOST_CHARACTERS:,} characters, or {MOST_VALUES:,} lines and commas"
        raise BadInput(Mistake(f"this file is too large: it has more than {limits}", file))
    if found := yaml.reader.Reader.NON_PRINTABLE.search(text):
        message = f"this line holds the control character U+{ord(found[0]):04X}. Remove it, and save as UTF-8"
        raise BadInput(Mistake(message, file, text.count("\n", 0, found.start()) + 1))
    text = text.replace("\xa0", " ")  # Text pasted from chat or a web page has no-break spaces for spaces.
    builder = _Builder(text, file)
    try:
        return builder.build()
    except yaml.MarkedYAMLError as error:
        raise BadInput(*builder.document.mistakes, _syntax(error, text, file)) from None


def read_yaml(path: Path) -> Document:
    return parse_yaml(read_text(path, MOST_BYTES), str(path))
