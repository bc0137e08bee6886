"""Verifies a text in a category: stores it with its claims and passages, and goes by the sources' records."""

from collections import defaultdict
from hashlib import blake2b

from claimeval.files.identity import evidence_id, plain
from claimeval.pipeline.check import add_claims, decide
from claimeval.pipeline.stance import Method, predict_in
from claimeval.pipeline.verifying.report import Case, CheckedClaim, Evidence, checked_claim, set_stances
from claimeval.pipeline.verifying.sources import Source, page_of
from claimeval.reading.judges.judge import Passage
from claimeval.store.categories import create_category, read_category, require_finished
from claimeval.store.documents import ENGINE, StoredPassage, read_passages, write_document
from claimeval.store.locking import category_lock
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer, in_isolated_transaction


def verify_in_category(
    store: Store, category: str, text: str, name: str | None, cases: list[Case], stance: Method | None
) -> tuple[str, list[CheckedClaim]]:
    """The document's id, and its claims. The same text is always the same document."""
    create_category(store, category)
    ids = add_claims(store, category, [plain(case.text) for case in cases])
    pairs = list(zip(ids, cases, strict=True))
    document: Row = {
        "id": f"d{blake2b(text.encode(), digest_size=8).hexdigest()}",
        "text": text,
        "name": name,
    }
    claims = [{"id": key, **case.found} for key, case in pairs]
    passages = [_row(key, evidence) for key, case in pairs for evidence in case.deciding]
    read = {(key, page_of(source.address)) for key, case in pairs for source in case.read}
    with category_lock(store, category):
        require_finished(read_category(store, category))
        in_isolated_transaction(
            store, category, lambda writer: write_document(writer, document, claims, passages, read)
        )
    if not cases:
        return document["id"], []
    explanations = decide(store, category, ids, stance)
    only_cited = [evidence for case in cases for evidence in case.evidence if not evidence.counts]
    set_stances(only_cited, predict_in(store, category, [each.passage for each in only_cited], stance))
    stored = defaultdict(list)
    for passage in read_passages(Writer(store, category), set(ids)):
        stored[passage.claim_id].append(passage)
    for key, case in pairs:
        case.evidence = [*_as_stored(key, case, stored[key]), *(e for e in case.evidence if not e.counts)]
    return document["id"], list(map(checked_claim, cases, explanations, ids))


def _row(claim_id: str, evidence: Evidence) -> Row:
    passage, page = evidence.passage, page_of(evidence.source.address)
    return {
        "id": evidence_id(claim_id, page, passage.text, ENGINE),
        "claim_id": claim_id,
        "url": page,
        "text": passage.text,
        "title": passage.title or None,
        "date": passage.date,
        "page_context": passage.context,
        "place": evidence.place,
        "engine": ENGINE,
    }


def _as_stored(claim_id: str, case: Case, stored: list[StoredPassage]) -> list[Evidence]:
    """All that the category holds for the claim, since earlier passages count too. This text's come first."""
    own = {_row(claim_id, evidence)["id"]: row for row, evidence in enumerate(case.deciding)}
    sources = {page_of(source.address): source for source in case.read}
    return [
        Evidence(
            sources.get(passage.page) or Source(passage.page, passage.page),
            Passage(case.text, passage.text),
            passage.place,
            stance=passage.stance,
            confidence=passage.confidence,
            deciding_words=passage.deciding_words,
        )
        for passage in sorted(stored, key=lambda passage: (own.get(passage.id, len(own)), passage.id))
    ]
