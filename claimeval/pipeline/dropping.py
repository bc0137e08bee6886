"""Removes a category, a claim or passages."""

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE
from claimeval.pipeline.editing import change, read_passage
from claimeval.store.categories import read_category, remember
from claimeval.store.corrections import Expected, hold
from claimeval.store.history import Action
from claimeval.store.jobs import remove_jobs
from claimeval.store.locking import category_lock
from claimeval.store.removal import remove_category, remove_claims, remove_evidence
from claimeval.store.report import Report, Tally
from claimeval.store.store import Store
from claimeval.store.writer import Writer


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


def drop_claim(store: Store, category: str, claim_id: str, *, expect: Expected = None) -> Report:
    """Remove a claim with its passages. `undo` with the report's `action` brings them back."""

    def work(writer: Writer) -> Report:
        hold(writer, CLAIM, claim_id, expect)
        action = Action()
        report = Report(action=action.id)
        remove_claims(writer, [claim_id], report, action)
        return report

    return change(store, category, work)


def drop_evidence(store: Store, category: str, *ids: str, expect: Expected = None) -> Report:
    """Remove passages, as `drop_claim` does."""

    def work(writer: Writer) -> Report:
        action = Action()
        report = Report(action=action.id)
        found = [read_passage(writer, key, expect)["id"] for key in dict.fromkeys(ids)]
        remove_evidence(writer, found, report, action)
        return report

    return change(store, category, work)
