"""Small corpora that are written out, and larger ones with honest and lying sources."""

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Corpus
from tests.corpora import Columns


def corpus_of(passages, labels=None, trust=None, **columns):
    """Each passage is (domain, claim, side) or (domain, claim, side, strength), on a page of its own."""
    domain, claim, side, strength = np.array([(*passage, 1)[:4] for passage in passages], dtype=float).T
    counts = {
        CLAIM: int(claim.max()) + 1,
        DOMAIN: int(domain.max()) + 1,
        WEBPAGE: len(side),
        EVIDENCE: len(side),
    }
    return Corpus(
        "written",
        Columns(counts, columns),
        label=np.array([(labels or {}).get(row, np.nan) for row in range(counts[CLAIM])], dtype=float),
        trust=np.array([(trust or {}).get(row, np.nan) for row in range(counts[DOMAIN])], dtype=float),
        ignored=np.zeros(counts[DOMAIN], dtype=bool),
        page_domain=domain.astype(int),
        evidence_page=np.arange(len(side)),
        evidence_claim=claim.astype(int),
        side=side.astype(int),
        strength=strength,
        hidden=np.zeros(len(side), dtype=bool),
    )


def testimony(claims, accuracies, seed=0):
    """Every source speaks on every claim, and is right at its own rate. Even claims are true."""
    random = np.random.default_rng(seed)
    passages = [
        (domain, claim, 1 if (random.random() < accuracy) == (claim % 2 == 0) else -1)
        for claim in range(claims)
        for domain, accuracy in enumerate(accuracies)
    ]
    return passages, {claim: float(claim % 2 == 0) for claim in range(claims)}


def rows_of(passages, labels):
    """The same, for `import_rows`."""
    claims = [
        {
            "id": f"c{claim}",
            "text": f"Claim number {claim}",
            "label": {1: "true", 0: "false"}.get(labels.get(claim)),
        }
        for claim in sorted({claim for _, claim, _ in passages})
    ]
    evidence = [
        {
            "claim_id": f"c{claim}",
            "url": f"https://d{domain}.example/{claim}",
            "stance": "supports" if side > 0 else "refutes",
        }
        for domain, claim, side in passages
    ]
    return {"claims": claims, "evidence": evidence}
