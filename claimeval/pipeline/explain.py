"""Why a claim has its verdict. Only the claim, its rivals and their sources are read."""

from dataclasses import replace

import numpy as np

from claimeval.corpus import DOMAIN, EVIDENCE, Corpus
from claimeval.models.account import Account, outcome
from claimeval.models.default.accounts import Recount
from claimeval.models.default.newcomers import held_values
from claimeval.models.default.voices import MOST_RIVALS
from claimeval.models.other_accounts import by_slopes, by_tally, solved_alone, stored_program
from claimeval.pipeline.explanations import explanation
from claimeval.rules import Program
from claimeval.store.excerpts import Excerpt, read_excerpt, read_last_run
from claimeval.store.locking import whole_read
from claimeval.store.store import Row, Store


def explain(store: Store, category: str, claim_id: str) -> Row:
    """The sources and quotes for and against a claim, each one's pull, and the rules at work."""

    def read() -> tuple[Row, Row | None, Excerpt]:
        return *read_last_run(store, category), read_excerpt(store, category, claim_id, MOST_RIVALS)

    state, run, excerpt = whole_read(store, category, read)
    claim, corpus = excerpt.claims[0], excerpt.corpus
    if state.get("writing"):
        # Passages may hold the next run's values already.
        for passage in excerpt.passages:
            passage["credibility"] = None
    if run is None or claim.get("score") is None:
        account = Account({})
    elif "weighing" in run["details"]:
        corpus = _as_evaluated(excerpt, state)
        account = _by_default(excerpt, corpus, run["details"])
    elif run["rules"] and not state.get("writing"):
        program = stored_program(run["rules"])
        if any({"correct", "credible"} <= rule.uses for rule in program.rules):
            # Such rules give every passage that they weigh a credibility, though perhaps not its site.
            corpus = replace(_as_evaluated(excerpt, state), ignored=np.zeros_like(corpus.ignored))
        account = _by_rules(excerpt, corpus, program)
    else:
        account = by_tally(excerpt, corpus, 0)
        account.notes.append(
            f"The pulls show who is on which side. They do not add up to {run['model']}'s score."
        )
    account.outcome = outcome(claim.get("verdict"), claim.get("score"), claim.get("probability"))
    if claim.get("probability_half_true") is not None:
        stored = {"false": "probability_false", "half-true": "probability_half_true", "true": "probability"}
        account.classes = {name: claim.get(key) for name, key in stored.items()}
    labelled = claim.get("label") is not None
    account.notes += _warnings(state, evaluated=bool(account.sources), labelled=labelled)
    return explanation(excerpt, corpus, 0, account, state, run)


def _as_evaluated(excerpt: Excerpt, state: Row) -> Corpus:
    """Whatever has no credibility took no part in the last run."""
    unscored = np.isnan(excerpt.numbers(EVIDENCE, "credibility")) & (not state.get("writing"))
    return replace(excerpt.corpus, ignored=np.isnan(excerpt.numbers(DOMAIN, "credibility")), hidden=unscored)


def _by_default(excerpt: Excerpt, corpus: Corpus, details: Row) -> Account:
    recount = Recount.of_stored(excerpt, replace(corpus, trust=held_values(excerpt.domains)), details)
    account = recount.account(0)
    account.rules = recount.rules(0)
    for domain in account.main_sources():
        account.sources[domain]["without"] = recount.without(0, domain)
    if recount.has_evidence_signals():
        account.notes.append("A verdict without a source leaves the signals as they are.")
    return account


def _by_rules(excerpt: Excerpt, corpus: Corpus, program: Program) -> Account:
    account = by_slopes(excerpt, corpus, program)
    for domain in account.main_sources():
        hidden = corpus.hidden | (corpus.evidence_domain == domain)
        outcomes = solved_alone(excerpt, replace(corpus, hidden=hidden), program)
        account.sources[domain]["without"] = outcomes and outcomes[0]
    return account


def _warnings(state: Row, evaluated: bool, labelled: bool) -> list[str]:
    warnings = []
    if labelled and evaluated:
        warnings.append("The label decides the verdict. The sum and the what-ifs leave it aside.")
    if state.get("stale") and state.get("runs"):
        warnings.append("The data has changed since the last evaluation, so the numbers may not add up.")
    if state.get("writing"):
        warnings.append("An evaluation is being stored or was interrupted: passages show no credibility.")
    return warnings
