"""Lays a text out as paragraphs and citations, each with its offsets in the text.

Markup and citations are blanked out in place, so an offset into the blanked text is one into the original.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from claimeval.reading.claims.links import LinkedDocument
from claimeval.reading.claims.worth import is_personal
from claimeval.reading.documents.document import SENTENCE_END, Document, Kind, one_line
from claimeval.reading.documents.tables import row_text
from claimeval.reading.documents.text import wrapped_blocks

BLANK = "\0"
LONGEST_TURN_MARK = 120
LONGEST_RANGE = 20
"""The most sources that a citation such as [1-3] may name."""

_URL = r"https?://(?:[^\s<>()\[\]\"\0]|\([^\s<>()]{0,200}\))*(?:[^\s<>()\[\]\"\0.,;:!?'’”*]|\([^\s<>()]{0,200}\))"
_HIDDEN = re.compile(
    r"(?ms)\A---\r?\n\w+:.{0,5000}?\n---\r?$|^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|<!--.*?(?:-->|\Z)"
    r"|<(s|del)>[^<]{0,500}</\2>|~~[^~\n]{1,500}~~|!\[[^\[\]\n]{0,300}\]\([^()\n]{0,500}\)"
    r"|\x1b\[[0-?]*[ -/]*[@-~]|\ufeff"
)
_LINE_BREAK = re.compile(r"<br ?/?>")
_EMPHASIS = re.compile(r"\*{2,3}|`+|(?<![\w*])[*_]{1,2}(?=\w)|(?<=[^\s*_])[*_]{1,2}(?![\w*])|(?m:^ *>[ >]*)")
_LINK = re.compile(
    rf"\[([^\[\]\n]{{1,300}}|\[\d+\])\]\(({_URL}|[^\s()]{{1,500}})(?: \"[^\"\n]{{0,300}}\")?\)"
)
_CITATION = re.compile(
    r"[\[【](?i:source |doc(?:ument)? ?|\^)?(?P<keys>\d{1,3}(?: ?[,;–-] ?\d{1,3})*)(?:†[^】\n]{0,80})?[\]】]"
    r"|\[\^(?P<name>\w{1,40})\]"
    rf"|(?:[(<\[](?i:(?:sources?|see|via):? )?|(?i:\bsources?: ))?(?P<url>{_URL})[)>\]]?"
)
_LINE = re.compile(r"[^\n\r\u2028\u2029]*(?:\r\n|[\n\r\u2028\u2029]|\Z)")
_HEADING = re.compile(r"#{1,6} +|[=-]{3,}$|(?:[*_-] ?){3,}$")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]*[^*_.!]\1:?")
_REFERENCES = re.compile(
    r"(?i)[#*_ ]*(?:references?|sources?|citations?|footnotes|bibliography|works cited)[*_: ]*"
)
_REFERENCE = re.compile(r"(?:[-*] )?(?:\[\^?(?P<key>\w{1,40})\]:?|(?P<number>\d{1,3})[.)]) +(?P<target>.+)")
_TABLE_RULE = re.compile(r"\|? *:?-{2,}:? *(?:\| *:?-+:? *)*\|?")
_TIME = r"[\[(]?(\d\d?:\d\d(?::\d\d)?)(?:[.,]\d+)?[\])]?"
_OWN_LINE = re.compile(rf"\[\^?\w+\]:? |\+ |{_TIME} ")
_TURN = re.compile(rf"(?:{_TIME}[ –-]+)?(?:([^\W\d_][\w.'’-]*(?: [\w.'’-]+){{0,3}})(?: {_TIME})?:\s+(?=\S))?")
_NO_SPEAKER = re.compile(
    r"(?i)(?:notes?|answer|summary|facts?|myth|claim|title|question|conclusion|example|warning|update|tip"
    r"|step|results?|verdict|q|a)(?: \d+)?"
)


@dataclass(frozen=True)
class Paragraph:
    start: int
    end: int
    kind: Kind = "paragraph"
    speaker: str | None = None
    place: str | None = None
    reading: str | None = None
    """A table's row with each cell named by its header, where the text itself does not name them."""


@dataclass(frozen=True)
class Citation:
    at: int
    mark: str
    """As in "[1]", or a link's address."""
    target: str | None
    """The link's address, or what the text's list of references says for the mark."""

    @property
    def url(self) -> str | None:
        found = re.search(_URL, self.target or "")
        return found[0] if found else None


@dataclass(frozen=True)
class Layout:
    text: str
    blanked: str
    """The text with `BLANK` in place of each character of markup or of a citation."""
    paragraphs: list[Paragraph]
    citations: list[Citation]

    def words(self, start: int, end: int) -> str:
        """A stretch of the text on one line, without its markup and citations."""
        stretch = re.sub(r"\0+", BLANK, " ".join(self.blanked[start:end].split()))
        stretch = re.sub(r" ?\0(?:,? ?\0){0,20} ?(?=[.,;:!?)]|$)", "", stretch)
        return " ".join(stretch.replace(BLANK, "").split())

    def cited(self, start: int, end: int) -> list[Citation]:
        """The citations in a stretch of the text."""
        first, last = (bisect_left(self.citations, at, key=attrgetter("at")) for at in (start, end))
        return self.citations[first:last]


class _Line(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def lay_out(source: str | Document) -> Layout:
    """The layout of plain text or Markdown as it was written, or of a document's `text`."""
    if isinstance(source, str):
        text = source
        shown = _LINE_BREAK.sub(lambda found: " " * len(found[0]), _HIDDEN.sub(_blanks, source))
        paragraphs = list(_paragraphs(shown))
    else:
        text = shown = source.text
        paragraphs, start = [], 0
        for block in source.blocks:
            paragraphs.append(
                Paragraph(start, start + len(block.text), block.kind, block.speaker, block.place)
            )
            start += len(block.text) + 2
    paragraphs, references = _without_references(shown, paragraphs)
    blanked, citations = _without_citations(shown, references)
    if isinstance(source, LinkedDocument):
        citations += [Citation(at, address, address) for at, address in source.links]
    citations.sort(key=attrgetter("at"))
    blanked = _EMPHASIS.sub(_blanks, blanked)
    return Layout(text, blanked, _with_speakers(blanked, paragraphs), citations)


def _blanks(found: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", BLANK, found[0])


def _paragraphs(text: str) -> Iterator[Paragraph]:
    lines: list[_Line] = []
    for found in _LINE.finditer(text):
        line = found[0].rstrip().rstrip(BLANK)
        bare = line.lstrip(f" \t\xa0>{BLANK}")
        lines.append(_Line(found.start() + len(line) - len(bare), bare))
    for filled, group in groupby(lines, key=lambda line: bool(line.text)):
        if filled:
            yield from _blocks(list(group))


def _blocks(lines: list[_Line]) -> Iterator[Paragraph]:
    """The paragraphs of lines that have no blank line between them."""
    underlined = {at - 1 for at, line in enumerate(lines) if re.fullmatch("={3,}|-{3,}", line.text)}
    has_table = any("|" in line.text and _TABLE_RULE.fullmatch(line.text) for line in lines)

    def kind_of(at: int) -> str:
        line = lines[at].text
        if _HEADING.match(line) or _BOLD_LINE.fullmatch(line) or at in underlined:
            return "heading"
        if line.startswith("|") or (has_table and "|" in line):
            return "row"
        return "alone" if _OWN_LINE.match(line) or _REFERENCES.fullmatch(line) else "prose"

    for kind, numbers in groupby(range(len(lines)), key=kind_of):
        run = [lines[at] for at in numbers]
        # Wrapped prose ends with a full stop, and seldom has a capital at the start of every line.
        listed = run[-1].text[-1].isalnum() and all(line.text[0].isupper() for line in run)
        if kind == "prose" and not listed:
            yield from _prose(run)
        elif kind == "row":
            yield from _rows(run)
        else:
            for line in run:
                start = line.end - len(line.text.lstrip("#+ "))
                yield Paragraph(start, line.end, "heading" if kind == "heading" else "paragraph")


def _prose(lines: list[_Line]) -> Iterator[Paragraph]:
    at = 0
    for block in wrapped_blocks([line.text for line in lines], lambda above, below: f"{above}\n{below}"):
        own = block.text.split("\n")
        yield Paragraph(lines[at].end - len(own[0]), lines[at + len(own) - 1].end, block.kind)
        at += len(own)


def _rows(lines: list[_Line]) -> Iterator[Paragraph]:
    def cells(line: str) -> list[str]:
        line = _EMPHASIS.sub("", _CITATION.sub("", _LINK.sub(r"\1", line))).replace(BLANK, "")
        parts = re.split(r"(?<!\\)\|", line.removeprefix("|"))
        return [one_line(part.replace("\\|", "|")) for part in parts]

    headed = len(lines) > 1 and _TABLE_RULE.fullmatch(lines[1].text)
    names = cells(lines[0].text) if headed else [""]
    for line in lines[2 if headed else 0 :]:
        yield Paragraph(line.start, line.end, "row", reading=row_text(cells(line.text), names))


def _without_references(text: str, paragraphs: list[Paragraph]) -> tuple[list[Paragraph], dict[str, str]]:
    """The paragraphs outside the list of references, and what that list says for each mark."""
    kept, references, listing = [], {}, False
    for paragraph in paragraphs:
        # A list item's number stands before its start.
        lead = text[max(0, paragraph.start - 8) : paragraph.start].rpartition("\n")[2]
        line = " ".join(f"{lead}{text[paragraph.start : paragraph.end]}".split())
        entry = _REFERENCE.fullmatch(line)
        if _REFERENCES.fullmatch(line):
            listing = True
        elif entry and (listing or (entry["key"] and _is_reference(entry, text, paragraph.start))):
            references[entry["key"] or entry["number"]] = entry["target"]
        elif listing and paragraph.kind == "item":
            references[str(len(references) + 1)] = line
        else:
            listing = False
            kept.append(paragraph)
    return kept, references


def _is_reference(entry: re.Match[str], text: str, start: int) -> bool:
    """Whether a line that opens with a mark explains that mark, because the text has used it above."""
    used = any(
        text.find(f"{opening}{entry['key']}]", 0, start) >= 0 for opening in ("[", "[^", ",", ", ", "-")
    )
    return used or bool(re.search(_URL, entry["target"]))


def _without_citations(text: str, references: dict[str, str]) -> tuple[str, list[Citation]]:
    """The text with its citations blanked out, and those citations. A link keeps its words."""
    citations = []

    def link(found: re.Match[str]) -> str:
        citations.append(Citation(found.start(), found[2], found[2]))
        bracketed = text[found.start() - 1 : found.start()] + text[found.end() : found.end() + 1] == "()"
        if bracketed or re.fullmatch(r"(?i)\W*(?:\d+|source ?\d*|link|ref|https?://\S+)\W*", found[1]):
            return _blanks(found)
        return f"{BLANK}{found[1]}".ljust(len(found[0]), BLANK)

    def mark(found: re.Match[str]) -> str:
        if found["url"]:
            citations.append(Citation(found.start(), found["url"], found["url"]))
        else:
            keys = [found["name"]] if found["name"] else _numbers(found["keys"])
            citations.extend(Citation(found.start(), f"[{key}]", references.get(key)) for key in keys)
        return _blanks(found)

    blanked = re.sub(r"\(\0[\0,; ]*\)", _blanks, _CITATION.sub(mark, _LINK.sub(link, text)))
    return blanked, citations


def _numbers(keys: str) -> list[str]:
    ranges = [[int(end) for end in re.split("[–-]", part)] for part in re.split("[,;]", keys)]
    return [str(number) for ends in ranges for number in range(ends[0], max(ends) + 1)[:LONGEST_RANGE]]


def _with_speakers(text: str, paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Move a transcript's names and times out of its paragraphs. A speaker holds until the next one."""
    texts = [text[paragraph.start : paragraph.end].replace(BLANK, "") for paragraph in paragraphs]
    turns = [_TURN.match(own[:LONGEST_TURN_MARK]) for own in texts]
    speakers = _speakers(turns, texts)
    is_timed = sum(bool(turn and (turn[1] or turn[3])) for turn in turns) > 1
    spoken, speaker = [], None
    for paragraph, turn in zip(paragraphs, turns, strict=True):
        if paragraph.kind != "paragraph" or paragraph.speaker or not turn:
            spoken.append(paragraph)
            continue
        name, time = turn[2], turn[1] or turn[3]
        speaker = name if name in speakers else speaker
        if not (is_timed or name in speakers) and turn[0][:1].isdigit():
            # One bare time is part of its sentence, as in "10:30 is the latest kick-off".
            spoken.append(replace(paragraph, speaker=speaker))
            continue
        length = turn.start(2) if name and name not in speakers else turn.end()
        kept = (at for at in range(paragraph.start, paragraph.end) if text[at] != BLANK)
        start = next(islice(kept, length, None), paragraph.end)
        spoken.append(replace(paragraph, start=start, speaker=speaker, place=time or paragraph.place))
    return spoken


def _speakers(turns: list[re.Match[str] | None], texts: list[str]) -> set[str]:
    """The labels that name people who speak, unlike the "Total Cost" of "Total Cost: $5 million"."""
    labelled = [(turn, text) for turn, text in zip(turns, texts, strict=True) if turn and turn[2]]
    counts = Counter(turn[2] for turn, _ in labelled)
    takes_turns = len(counts) > 1 and max(counts.values()) > 1
    is_talk = len(counts) > 1 and any(is_personal(text) for _, text in labelled)
    speakers = set()
    for turn, text in labelled:
        name = turn[2]
        likely = takes_turns or (is_talk and " " in name) or (name.isupper() and len(name) > 2)
        is_name = not _NO_SPEAKER.fullmatch(name) and not any(word[0].islower() for word in name.split())
        if is_name and (turn[1] or turn[3] or (likely and (SENTENCE_END.search(text) or is_personal(text)))):
            speakers.add(name)
    return speakers
