"""Corpora built in memory, for tests of the engine that need no database."""

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, KEY_OF_KIND, WEBPAGE, Corpus


class Columns:
    def __init__(self, counts, columns):
        self.counts, self.columns = counts, columns

    def column(self, kind, name):
        keys = [f"{kind[0].lower()}{row}" for row in range(self.counts[kind])]
        return self.columns.get(name, keys if name == KEY_OF_KIND[kind] else [None] * len(keys))

    def fitted(self, name):
        return None


def random_corpus(seed, claims=8, domains=4, pages=10, passages=30, soft=True, labelled=0.4, **columns):
    """Its nodes are named c0, d0, w0, e0 and so on. `columns` are further properties."""
    random = np.random.default_rng(seed)
    counts = {CLAIM: claims, DOMAIN: domains, WEBPAGE: pages, EVIDENCE: passages}
    return Corpus(
        "random",
        Columns(counts, columns),
        label=np.where(random.random(claims) < labelled, random.choice([0, 0, 0.5, 1, 1], claims), np.nan),
        trust=np.full(domains, np.nan),
        ignored=np.zeros(domains, dtype=bool),
        page_domain=random.integers(domains, size=pages),
        evidence_page=random.integers(pages, size=passages),
        evidence_claim=random.integers(claims, size=passages),
        side=random.choice([-1, -1, 0, 1, 1, 1], passages),
        strength=random.uniform(0.2, 1, passages) if soft else np.ones(passages),
        hidden=np.zeros(passages, dtype=bool),
    )
