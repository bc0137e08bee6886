"""Why a claim has its verdict. Only the claim, the claims related to it and their sources are read."""

from claimeval.models.catalog import model_of_run
from claimeval.models.model import Breakdown, outcome
from claimeval.pipeline.explanations import Explanation, explanation
from claimeval.store.excerpts import Excerpt, read_excerpt
from claimeval.store.locking import whole_read
from claimeval.store.runs import StoredRun, read_last_run
from claimeval.store.store import Store

LABEL_DECIDES = "The label decides the verdict. The sum and the what-ifs leave it aside."
STALE = "The data has changed since the last evaluation, so the numbers may not add up."
WRITING = "An evaluation is being stored or was interrupted: passages show no credibility."


def explain(store: Store, category: str, claim_id: str) -> Explanation:
    """The reason for a claim's verdict, the sources and quotes for and against it, and the rules at work."""

    def read() -> tuple[StoredRun | None, Excerpt]:
        run = read_last_run(store, category)
        return run, read_excerpt(store, category, run, [claim_id])

    run, excerpt = whole_read(store, category, read)
    claim, breakdown = excerpt.claims[0], Breakdown()
    if run and claim.get("score") is not None:
        breakdown = model_of_run(run.model, run.rules).explain(excerpt, run)
    breakdown.outcome = outcome(claim.get("verdict"), claim.get("score"), claim.get("probability"))
    if claim.get("probability_half_true") is not None:
        stored = {"false": "probability_false", "half-true": "probability_half_true", "true": "probability"}
        breakdown.classes = {name: claim[key] for name, key in stored.items()}
    notes = {
        LABEL_DECIDES: claim.get("label") is not None and breakdown.sources,
        STALE: run and run.stale,
        WRITING: run and run.writing,
    }
    breakdown.notes += [note for note, applies in notes.items() if applies]
    return explanation(excerpt, 0, breakdown, run)
