"""A claim's verdict as schema.org ClaimReview."""

from claimeval.errors import StateError
from claimeval.pipeline.browsing import get_claim, get_run
from claimeval.pipeline.explain import Explanation, explain
from claimeval.pipeline.history import MAX_HISTORY, history
from claimeval.store.rows import Claim
from claimeval.store.store import Row, Store

RATINGS = {"false": 1, "half-true": 3, "true": 5}
NAMES = {"insufficient": "Not enough evidence", "conflicting": "Conflicting evidence"}


def claim_review(store: Store, category: str, claim_id: str, *, publisher: str, url: str) -> Row:
    """The claim's review as JSON-LD. A verdict that takes no side gets no number as its rating."""
    claim = get_claim(store, category, claim_id)
    explanation = explain(store, category, claim_id)
    verdict = explanation["verdict"]
    if verdict is None:
        raise StateError("This claim has no verdict yet. Evaluate its category, or label it.")
    rating: Row = {
        "@type": "Rating",
        "alternateName": NAMES.get(verdict, verdict.capitalize()),
        "ratingExplanation": _grounds(explanation),
    }
    if verdict in RATINGS:
        rating |= {"ratingValue": RATINGS[verdict], "worstRating": 1, "bestRating": 5}
    speaker = claim["speaker"] and {"@type": "Person", "name": claim["speaker"]}
    reviewed = {"@type": "Claim", "text": claim["text"], "author": speaker, "datePublished": claim["date"]}
    pages = (passage["url"] for source in explanation["sources"] for passage in source["passages"])
    review = {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": url,
        "author": {"@type": "Organization", "name": publisher},
        "datePublished": _decided_at(store, category, claim),
        "claimReviewed": claim["text"],
        "itemReviewed": _without_blanks(reviewed),
        "reviewRating": rating,
        "citation": list(dict.fromkeys(pages)),
    }
    return _without_blanks(review)


def _grounds(explanation: Explanation) -> str:
    if explanation["label"]:
        return "This verdict is a label that was given to ClaimEval, not one that it computed."
    caveat = " The data has changed since." if explanation["stale"] else ""
    return f"Computed by ClaimEval's model {explanation['model']}. {explanation['reason']}{caveat}"


def _decided_at(store: Store, category: str, claim: Claim) -> str | None:
    """When the claim was labelled, or else last evaluated. A label that came with the claim has no date."""
    if claim["label"] is None:
        return get_run(store, category)["at"]
    changes = history(store, category, claim_id=claim["id"], limit=MAX_HISTORY)
    return next((change["at"] for change in changes if change["field"] == "label"), None)


def _without_blanks(fields: Row) -> Row:
    return {name: value for name, value in fields.items() if value}
