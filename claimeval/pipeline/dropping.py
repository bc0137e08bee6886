"""Removes a category, a claim or passages."""

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE
from claimeval.store.categories import read_category, remember
from claimeval.store.corrections import change, hold, missing, record_changes
from claimeval.store.evidence_writes import read_evidence
from claimeval.store.jobs import remove_jobs
from claimeval.store.locking import category_lock
from claimeval.store.removal import evidence_of, remove_category, remove_claims, remove_evidence
from claimeval.store.report import Report, Tally
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer, atomically


def drop_category(store: Store, category: str) -> Report:
    """Remove all of a category: its graph, runs, fitted models, lists and history."""
    read_category(store, category)
    remove_jobs(store, category)  # one that is running would keep the lock
    with category_lock(store, category) as check_lock:
        read_category(store, category)
        remember(store, category, unfinished="drop", stale=True)
        counts = remove_category(store, category, check_lock)
    claims, evidence, pages, domains = (Tally(removed=counts[k]) for k in (CLAIM, EVIDENCE, WEBPAGE, DOMAIN))
    return Report(claims, evidence, pages, domains)


def drop_claim(store: Store, category: str, claim_id: str) -> Report:
    """Remove a claim with its passages. The history keeps its text and label."""

    def work(writer: Writer) -> Report:
        hold(writer, CLAIM, claim_id)
        report = Report()
        remove_evidence(writer, evidence_of(writer, [claim_id]), report)
        remove_claims(writer, [claim_id], report, by="user")
        return report

    with category_lock(store, category):
        read_category(store, category)
        return atomically(store, category, work)


def drop_evidence(store: Store, category: str, *ids: str) -> Report:
    """Remove passages. The history keeps their URL and text."""

    def work(writer: Writer) -> Report:
        passages, report = read_evidence(writer, list(ids)), Report()
        if absent := [key for key in ids if key not in passages]:
            raise missing(category, EVIDENCE, absent[0])
        remove_evidence(writer, list(passages), report)
        if passages:
            entries = [
                change(EVIDENCE, row["claim_id"], "removed", _quote(row), None, evidence=key)
                for key, row in passages.items()
            ]
            record_changes(writer, entries)
        return report

    with category_lock(store, category):
        read_category(store, category)
        return atomically(store, category, work)


def _quote(passage: Row) -> str:
    return ": ".join(filter(None, [passage["url"], passage.get("text")]))
