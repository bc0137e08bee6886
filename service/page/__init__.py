"""The web page. Views parse a request, call the library and render a template."""

from claimeval.service.page import (  # noqa: F401  (importing them adds their routes and filters)
    claims,
    data,
    evaluation,
    gathering,
    jobs,
    review,
    sources,
    verify,
    wording,
)
from claimeval.service.page.screens import error_page, page

__all__ = ["error_page", "page"]
