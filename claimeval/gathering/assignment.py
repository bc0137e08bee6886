"""Only until pipeline/check.py uses `plan_search`."""

from claimeval.gathering.plan import Search

assign = Search.of
