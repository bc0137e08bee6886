"""Checks a whole text: finds its claims, reads the sources for each, and weighs what they say."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from claimeval import progress
from claimeval.errors import InputError, LimitError, UnavailableError
from claimeval.pipeline.verifying.report import (
    Case,
    CheckedClaim,
    Evidence,
    FoundClaim,
    Verification,
    build_report,
    checked_claim,
    set_stances,
    weigh_evidence,
)
from claimeval.pipeline.verifying.sources import (
    Given,
    GivenSources,
    cited_sources,
    read_content,
    searched_sources,
)
from claimeval.reading.checkable import uncheckable
from claimeval.reading.claims import claim_sentences
from claimeval.reading.claims.layout import Layout, lay_out
from claimeval.reading.claims.links import with_links
from claimeval.reading.documents import file_bytes
from claimeval.reading.documents.document import Document, UnreadableError
from claimeval.reading.judges import JUDGES
from claimeval.reading.judges.judge import Passage
from claimeval.reading.language import language_of

if TYPE_CHECKING:
    from claimeval.pipeline.stance import Method
    from claimeval.store.store import Store

MAX_CHARACTERS = 500_000
MAX_CLAIMS = 2_000
SPLITTERS = ("rules", "llm")
SEARCH_OPTIONS = ("search", "query", "before", "exclude", "translate", "documents")


def find_claims(
    text: str | Path, *, language: str | None = None, splitter: str = "rules"
) -> list[FoundClaim]:
    """The statements of a text or a file that are worth checking, each worded to stand alone."""
    check_options(False, splitter=splitter)
    layout = _layout(text)
    return [case.found for case in _cases(layout, _language(layout, language), splitter)]


def verify(
    text: str | Path | Document,
    against: Sequence[Given] | Given | GivenSources | None = None,
    *,
    category: str | None = None,
    store: "Store | None" = None,
    stance: "Method | None" = None,
    language: str | None = None,
    splitter: str = "rules",
    links: bool = True,
    **search: Any,
) -> Verification:
    """A verdict on each claim of a text, with the quotes that decide it.

    In `against`, a `str` is a document's text and a `Path` is a file or a folder. Without it, the configured
    providers are searched, and `search` has the options of `gather`. `links=False` fetches no page that the
    text cites. With no `category`, nothing is stored and no database is used.
    """
    check_options(against is not None, category, stance, language, splitter, **search)
    layout, file = _layout(text), text.expanduser() if isinstance(text, Path) else None
    given = None if against is None else _readable(against, file)
    language = _language(layout, language)
    cases = _cases(layout, language, splitter)
    if len(cases) > MAX_CLAIMS:
        raise LimitError(
            f"The text has {len(cases):,} claims, and the limit is {MAX_CLAIMS:,}. Check it in parts."
        )
    cited = cited_sources([citation for case in cases for citation in case.sentence.citations], given, links)
    for case in cases:
        case.cited = {citation.mark: cited[citation.mark] for citation in case.sentence.citations}
    checkable = [case for case in cases if not uncheckable(case.text)]
    _find_sources(checkable, given, language, search)
    for done, case in enumerate(checkable, 1):
        _choose_passages(case, language)
        progress.advance("Finding passages", done, len(checkable))
    sources = given.all if given else []
    if category is None:
        return build_report(layout.text, cases, _decide(cases, stance), sources)
    from claimeval.pipeline.connect import connect
    from claimeval.pipeline.verifying.stored import verify_in_category

    with nullcontext(store) if store else connect() as opened:
        name = file.name if file else None
        document, claims = verify_in_category(opened, category, layout.text, name, cases, stance)
    return build_report(layout.text, cases, claims, sources) | {"category": category, "document": document}


def check_options(
    has_sources: bool,
    category: str | None = None,
    stance: "Method | None" = None,
    language: str | None = None,
    splitter: str = "rules",
    links: bool = True,
    **search: Any,
) -> None:
    """Refuse wrong options of `verify` before any source is read."""
    for name in (name for name, value in search.items() if value is not None):
        if name not in SEARCH_OPTIONS:
            raise InputError(f"There is no option {name!r}.")
        if has_sources:
            raise InputError(f"With sources to check against, nothing is searched, so leave out `{name}`.")
    if splitter not in SPLITTERS:
        raise InputError(f"There is no splitter {splitter!r}. Choose from {', '.join(SPLITTERS)}.")
    _chosen_language(language)
    if category is not None:
        from claimeval.pipeline.importing import check_category_name
        from claimeval.pipeline.stance import check_method

        check_category_name(category)
        check_method(stance or "auto")
    elif not callable(stance) and stance not in (None, "auto", *JUDGES):
        raise InputError(f"With no category, there is no judge {stance!r}. Choose from {', '.join(JUDGES)}.")


def check_length(parts: Sequence[str]) -> None:
    if (length := sum(map(len, parts))) > MAX_CHARACTERS:
        raise LimitError(
            f"The text has {length:,} characters, and the limit is {MAX_CHARACTERS:,}. Check it in parts."
        )
    if not any(part.strip("\ufeff").strip() for part in parts):
        raise InputError("The text is empty.")


def read_file(file: Path | bytes, name: str) -> str | Document:
    """The text to check, from a file or its bytes. A document's links become its citations."""
    try:
        body = file_bytes(file) if isinstance(file, Path) else file
        content = read_content(body, name)
        return content if isinstance(content, str) else with_links(content, body, Path(name).suffix.lower())
    except UnreadableError as error:
        raise InputError(f"{name} cannot be read: {error}.") from None


def _layout(text: str | Path | Document) -> Layout:
    if isinstance(text, Path):
        text = read_file(text.expanduser(), str(text))
    if isinstance(text, Document):
        check_length([block.text for block in text.blocks])
        return lay_out(text)
    if not isinstance(text, str):
        raise InputError(f"The text should be a str or a Path, not {type(text).__name__}.")
    check_length([text])
    # Half of a surrogate pair could be neither printed nor stored.
    return lay_out(text.encode(errors="replace").decode())


def _chosen_language(code: str | None) -> str | None:
    """The code as `gather` reads it. With one that is not known, no English rule would apply."""
    if not code:
        return None
    from claimeval.gathering.plan import Plan

    return Plan().changed(language=code).language


def _language(layout: Layout, code: str | None) -> str:
    return _chosen_language(code) or language_of(layout.words(0, 5_000))


def _cases(layout: Layout, language: str, splitter: str) -> list[Case]:
    sentences = claim_sentences(layout, language)
    if splitter == "llm":
        from claimeval.reading.claims.by_llm import split_by_llm

        sentences = split_by_llm(layout, sentences, language)
    return [Case(claim, sentence) for sentence in sentences for claim in sentence.claims]


def _readable(against: Sequence[Given] | Given | GivenSources, own_file: Path | None) -> GivenSources:
    if not isinstance(against, GivenSources):
        against = GivenSources(
            [against] if isinstance(against, str | Path | Mapping) else list(against), own_file
        )
    if not against.all:
        raise InputError("There is no source to check against. Give one, or leave them out to search.")
    if not against.readable:
        progress.note("No source could be read, so no claim can be confirmed.")
    return against


def _find_sources(
    cases: list[Case], given: GivenSources | None, language: str, search: dict[str, Any]
) -> None:
    """Set the sources that decide each claim: the given ones, or else those found and those cited."""
    if given:
        for case in cases:
            cited = [source for source in case.cited.values() if source in given.readable]
            case.sources = list(dict.fromkeys([*cited, *given.about(case.text, language)]))
    elif cases:
        found = searched_sources([case.text for case in cases], language=language, **search)
        for case, (sources, failure) in zip(cases, found, strict=True):
            case.sources, case.search_failure = [*case.cited.values(), *sources], failure
        if all(case.search_failure and not case.read for case in cases):
            raise UnavailableError(f"Every search failed: {cases[0].search_failure}.")


def _choose_passages(case: Case, language: str) -> None:
    """Set the claim's evidence, from its own sources and from those that its sentence cites."""
    from claimeval.reading.passages import select

    by_address = {source.address: source for source in (*case.read, *case.cited.values()) if source.document}
    sources = list(by_address.values())
    documents = [source.document for source in sources if source.document]
    for chosen in select(case.text, documents, language):
        source, document, block = sources[chosen.page], documents[chosen.page], chosen.block
        passage = Passage(case.text, chosen.text, document.title, document.date, chosen.context)
        place = "title" if block is None else document.blocks[block].place or f"paragraph {block + 1}"
        case.evidence.append(Evidence(source, passage, place, counts=source in case.sources))


def _decide(cases: list[Case], stance: "Method | None") -> list[CheckedClaim]:
    from claimeval.reading.stance import predict

    evidence = [each for case in cases for each in case.evidence]
    judge = "nli" if stance is None or stance == "auto" else stance
    set_stances(evidence, predict([each.passage for each in evidence], judge))
    return list(map(checked_claim, cases, weigh_evidence([(case.text, case.deciding) for case in cases])))
