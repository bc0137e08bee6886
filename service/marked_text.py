"""Shows a verification as its text with each claim marked, on the page or as one HTML file."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from claimeval.pipeline.verifying.report import VERDICTS, CheckedClaim, Verification

SIGNS = {"true": "✓", "false": "✗", "half-true": "½", "conflicting": "≠", "insufficient": "?"}
STYLESHEETS = ("page.css", "marked.css")

Numbered = list[tuple[int, CheckedClaim]]


def marked_text(result: Verification) -> Markup:
    """The view, as a part of a page. It needs the `STYLESHEETS`, and no script."""
    template = _templates().get_template("marked_text.html")
    return Markup(template.render(result=result, stretches=_stretches(result), signs=SIGNS))


def marked_file(result: Verification) -> str:
    """The view as a document that loads nothing else."""
    static = files("claimeval.service") / "page" / "static"
    style = Markup("".join((static / name).read_text(encoding="utf-8") for name in STYLESHEETS))
    return _templates().get_template("marked_file.html").render(view=marked_text(result), style=style)


def _stretches(result: Verification) -> Iterator[tuple[str, str | None, Numbered]]:
    """The whole text in parts. A sentence with claims has the worst of their verdicts, and the claims."""
    text, at = result["text"], 0
    numbered = enumerate(result["claims"], 1)
    for (start, end), group in groupby(numbered, key=lambda pair: (pair[1]["start"], pair[1]["end"])):
        claims = list(group)
        yield text[at:start], None, []
        yield text[start:end], min((claim["verdict"] for _, claim in claims), key=VERDICTS.index), claims
        at = end
    yield text[at:], None, []


@cache
def _templates() -> Environment:
    loader = PackageLoader("claimeval.service")
    return Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
