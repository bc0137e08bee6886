"""The paper's loss written out by hand, with no code of the product's engine, and its exact optimum."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Corpus

KINDS = (CLAIM, EVIDENCE, WEBPAGE, DOMAIN)


class PaperLoss:
    """Over one vector: claims, passages, pages, then domains."""

    def __init__(self, corpus: Corpus):
        sizes = [corpus.count(kind) for kind in KINDS]
        self.size = sum(sizes)
        c, e, w, d = np.split(np.arange(self.size), np.cumsum(sizes)[:-1])
        claim, s, pro, con = c[corpus.evidence_claim], corpus.strength, corpus.side == 1, corpus.side == -1
        self._parts = []
        self._add(2, True, s[pro] - 1, (e[pro], 1), (claim[pro], -1))
        self._add(1, True, s[pro] - 1, (e[pro], -1), (claim[pro], 1))
        self._add(2, True, s[con] - 2, (e[con], 1), (claim[con], 1))
        self._add(1, True, s[con], (e[con], -1), (claim[con], -1))
        self._add(2, False, 0, (w[corpus.evidence_page], 1), (e, -1))
        self._add(2, False, 0, (d[corpus.page_domain], 1), (w, -1))
        self._add(0.001, False, -0.5, (np.concatenate([c, d]), 1))
        matrices, *columns = zip(*self._parts, strict=True)
        self._matrix = sparse.vstack(matrices, format="csr")
        self._weights, self._hinged, self._offsets = map(np.concatenate, columns)
        self.held = np.full(self.size, np.nan)
        self.held[c] = np.where(corpus.label == 0.5, np.nan, corpus.label)

    def _add(self, weight, hinged, offset, *entries):
        count = len(entries[0][0])
        rows = np.arange(count)
        parts = [
            sparse.csr_array((np.full(count, float(k)), (rows, v)), (count, self.size)) for v, k in entries
        ]
        self._parts.append(
            (sum(parts), np.full(count, weight), np.full(count, hinged), np.broadcast_to(offset, count))
        )

    def _active(self, values):
        residuals = self._matrix @ values + self._offsets
        return residuals, self._weights * (~self._hinged | (residuals > 0))

    def __call__(self, values) -> float:
        residuals, weights = self._active(values)
        return float(weights @ residuals**2)

    def optimum(self, start):
        """The point with no slope. The loss is strictly convex, so any start leads there."""
        free = np.isnan(self.held)
        values, matrix = np.where(free, start, self.held), self._matrix[:, free]
        for _ in range(200):
            residuals, weights = self._active(values)
            slope = matrix.T @ (weights * residuals)
            if np.abs(slope).max() < 1e-10:
                return values
            hessian = (matrix.T @ (matrix * weights[:, None])).tocsr()
            step = np.zeros(self.size)
            step[free] = cg(hessian, -slope, rtol=1e-6, M=sparse.diags_array(1 / hessian.diagonal()))[0]
            while self(values + step) > self(values) * (1 + 1e-13):
                step /= 2
            values = values + step
        raise RuntimeError("The reference did not converge.")
