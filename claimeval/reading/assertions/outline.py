"""A document's sentences, each with what governs it, and whether the page asserts it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

from claimeval.reading.assertions import cues
from claimeval.reading.documents.document import TITLE_PARTS, Block, Document
from claimeval.reading.language import language_of, sentence_spans, stems, tidy, tokens

SENTENCE_CHARACTERS = 700
"""A longer sentence is cut between words."""
LABEL_WORDS = 6
TAG_SENTENCES = 5
ITEM_CHARACTERS = 100
"""A paragraph this short may be an item of a list in all but its markup."""
SAMPLE_BLOCKS = 5


_CELL = re.compile(r"[^\s;].*?(?=; \w[\w ]*: |$)")


class Role(Enum):
    ASSERTED = auto()
    REPORTED = auto()
    """Passed on as a rumour, an allegation or a supposition."""
    RAISED = auto()
    """Put up to be judged: a question, or the claim in a fact check."""
    DISOWNED = auto()
    """Shown as untrue: a myth in a list, or what an earlier version said."""


@dataclass(frozen=True, eq=False)
class Sentence:
    number: int
    block: Block
    block_number: int
    start: int
    end: int
    """Its place in the block's text."""
    language: str
    headings: tuple["Sentence", ...]
    """Those above it, the outermost first."""
    lead_in: "Sentence | None"
    """The sentence before its list, its table's caption, or a label on the line above."""

    @property
    def quote(self) -> str:
        return self.block.text[self.start : self.end]

    @cached_property
    def text(self) -> str:
        return tidy(self.quote)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stems(tokens(self.text), self.language))

    @property
    def governors(self) -> tuple["Sentence", ...]:
        return (*self.headings, self.lead_in) if self.lead_in else self.headings

    @property
    def is_label(self) -> bool:
        return len(self.text.split()) <= LABEL_WORDS and self.text[-1:] not in '.!?"”'

    @property
    def question(self) -> "Sentence | None":
        """The question in the heading just above, which it begins to answer."""
        heading = self.headings[-1] if self.headings else None
        answers = heading and self.number - heading.number <= 2 and self.block.kind == "paragraph"
        return heading if heading and answers and cues.QUESTION.search(heading.text) else None

    @cached_property
    def role(self) -> Role:
        return self.framed_role or self._own_role()

    @cached_property
    def framed_role(self) -> Role | None:
        """The role that a label just above gives it, or the title or lead-in of the list that it is in."""
        if cues.FACT_LABEL.match(self.text) or not self.governors:
            return None
        nearest, listed = self.governors[-1], self.block.kind in ("heading", "item")
        if listed or (self.block_number == nearest.block_number + 1 and not self.start):
            if cues.MYTH_LABEL.fullmatch(nearest.text) or (
                self.lead_in and cues.ALL_FALSE.search(nearest.text)
            ):
                return Role.DISOWNED
            if cues.CLAIM_LABEL.fullmatch(nearest.text):
                return Role.RAISED
        alone = self.quote == self.block.text and not cues.NEGATION.search(self.text)
        above = (self.headings[-1], nearest) if self.headings and listed else (nearest,)
        leads_to_doubt = self.lead_in and any(cue.search(nearest.text) for cue in (cues.CLAIMS, cues.UNTRUE))
        doubted = leads_to_doubt or any(cues.MYTHS.search(governor.text) for governor in above)
        return Role.RAISED if doubted and (listed or (alone and len(self.text) < ITEM_CHARACTERS)) else None

    def _own_role(self) -> Role:
        text = self.text
        if cues.EARLIER_VERSION.search(text) or cues.MYTH_LABEL.match(text):
            return Role.DISOWNED
        if cues.QUESTION.search(text) or cues.CLAIM_LABEL.match(text):
            return Role.RAISED
        quoted = self.block.kind == "paragraph" and self.block.level
        return Role.REPORTED if quoted or cues.REPORTED.search(text) else Role.ASSERTED


@dataclass(frozen=True, eq=False)
class Outline:
    sentences: tuple[Sentence, ...]
    language: str

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset().union(*(sentence.stems for sentence in self.sentences))

    @cached_property
    def characters(self) -> int:
        return sum(sentence.end - sentence.start for sentence in self.sentences)

    @cached_property
    def notice(self) -> Sentence | None:
        """The sentence that says that the page is satire, fiction or retracted."""
        titles = (sentence.text for sentence in self.sentences[:1] if sentence.block_number < 0)
        site = next((parts[-1] for title in titles if len(parts := TITLE_PARTS.split(title)) > 1), None)
        for sentence in self.sentences:
            if not cues.NOTICE_HINT.search(sentence.quote.lower()):
                continue
            # A title, or a tag above the text. Further down, "Fiction" names a section or a menu entry.
            tag = sentence.is_label and sentence.block.kind == "paragraph" and sentence.number < TAG_SENTENCES
            named = tag or (sentence.block.kind == "heading" and sentence.block.level <= 1)
            of_site = site and sentence.block.text.startswith(site) and cues.SATIRE.search(sentence.text)
            if (
                of_site
                or cues.VOID_NOTICE.search(sentence.text)
                or (named and cues.VOID_TITLE.search(sentence.text))
            ):
                return sentence
        return None

    @cached_property
    def scale_note(self) -> Sentence | None:
        """The sentence that says that the page's figures are in thousands or millions."""
        scaled = (s for s in self.sentences if not s.stems.isdisjoint(("thousand", "million", "billion")))
        return next((sentence for sentence in scaled if cues.SCALE_NOTE.search(sentence.text)), None)

    @cached_property
    def corrections(self) -> list[Sentence]:
        """The sentences of the page's corrections and updates."""
        marked = {
            first.block_number + first.is_label
            for first in self.sentences
            if not first.start and cues.CORRECTION.match(first.text)
        }
        return [sentence for sentence in self.sentences if sentence.block_number in marked]


@lru_cache(maxsize=512)
def outline_of(document: Document) -> Outline:
    """The title and the page's own fact checks come first, with block numbers below 0."""
    longest = sorted((block.text for block in document.blocks[:100]), key=len)[-SAMPLE_BLOCKS:]
    language = language_of(" ".join(reversed(longest)) or document.title)
    front = [Block(document.title, "heading")] if document.title else []
    for review in document.reviews:
        front += [Block(f"Claim: {review.claim}"), Block(f"Rating: {review.rating}")]
    return Outline(tuple(_sentences([*front, *document.blocks], -len(front), language)), language)


def _sentences(blocks: Sequence[Block], first_number: int, language: str) -> Iterator[Sentence]:
    headings: list[Sentence] = []
    warnings: dict[Sentence | None, Sentence] = {}  # by heading, the sentence that calls all its parts untrue
    previous, lead_in, count = None, None, 0
    for number, block in enumerate(blocks, start=first_number):
        if block.kind == "heading":
            headings = [heading for heading in headings if heading.block.level < block.level]
        section = headings[-1] if headings else None
        if block.kind == "heading":
            lead_in = warnings.get(section)
        elif previous and (block.kind == "paragraph" or previous.block.kind != block.kind):
            lead_in = previous if _leads_into(previous, block) else None
        for start, end in _spans(block, language):
            previous = Sentence(count, block, number, start, end, language, tuple(headings), lead_in)
            count += 1
            if block.kind == "paragraph" and len(headings) <= 2 and cues.ALL_FALSE.search(previous.quote):
                warnings[section] = previous
            yield previous
        if block.kind == "heading" and previous:
            headings.append(previous)


def _leads_into(sentence: Sentence, block: Block) -> bool:
    text = sentence.quote
    if block.kind in ("item", "row"):
        return sentence.block.kind in ("paragraph", "caption")
    labels = text.endswith(":") or cues.CLAIM_LABEL.fullmatch(text) or cues.MYTH_LABEL.fullmatch(text)
    return sentence.block.kind == "paragraph" and bool(labels)


def _parts(block: Block, language: str) -> list[tuple[int, int]]:
    text = block.text
    if block.kind in ("paragraph", "item"):
        return sentence_spans(text, language)
    # In a table of myths or claims, the next cell has the page's own answer.
    if block.kind == "row" and (cues.MYTH_LABEL.match(text) or cues.CLAIM_LABEL.match(text)):
        return [cell.span() for cell in _CELL.finditer(text)]
    return [(0, len(text))]


def _spans(block: Block, language: str) -> Iterator[tuple[int, int]]:
    for start, end in _parts(block, language):
        while end - start > SENTENCE_CHARACTERS:
            cut = (
                max(block.text.rfind(" ", start + 1, start + SENTENCE_CHARACTERS), 0)
                or start + SENTENCE_CHARACTERS
            )
            yield start, cut
            start = cut + (block.text[cut] == " ")
        yield start, end
