"""The default model: `default.psl`, the signals that it observes, and its calibration.

docs/model.md explains it. A fit, in `fitting.py`, goes through the modules in this order:

1. `groups`, `repeats`, `votes`: find rival and repeated claims, and give each source one vote on a claim.
2. `records`, with `rates`, `dependence` and `confusion`: learn how often sources are right, and who copies.
3. `stages`, `sources`: solve step 1 of the rules, which turns those records into trust.
4. `prediction`: solve step 2, which adds up each claim's votes.
5. `features`, `signals`, `chances`: calibrate those sums on held-out labels.
6. `verdicts`, `result`: solve step 3, and give the scores to store or the breakdown of one claim.

`model.py` runs 4 to 6 again, with the stored sources, to explain a claim or to weigh a new one.
"""
