"""Every kind of job, with its request. A new one takes a line here."""

from claimeval.pipeline import requests
from claimeval.pipeline.request_base import Request
from claimeval.pipeline.verifying.request import Verification

REQUESTS: dict[str, type[Request]] = {
    request.kind: request
    for request in (
        requests.Evaluation,
        requests.Gathering,
        requests.Check,
        requests.Comparison,
        requests.Learning,
        requests.CheckThatAnalysis,
        Verification,
    )
}
