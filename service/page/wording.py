"""How values read on the page: the templates' filters, and the words for stored names."""

from datetime import UTC, datetime

from claimeval.gathering.outcomes import ANSWERED
from claimeval.service.page.blueprint import page

NO_VALUE = "–"

WORDS = {
    "true": "True",
    "false": "False",
    "half-true": "Half true",
    "conflicting": "Conflicting",
    "insufficient": "Insufficient",
    "supports": "For",
    "refutes": "Against",
    "neutral": "Neutral",
    "trust": "Trusted",
    "distrust": "Distrusted",
    "ignore": "Ignored",
}


@page.app_template_filter()
def worded(name: str) -> str:
    return WORDS.get(name, name.replace("-", " ").replace("_", " ").capitalize())


@page.app_template_filter()
def percent(share: float | None) -> str:
    """Rounding never turns a doubt into a certainty."""
    if share is None:
        return NO_VALUE
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


@page.app_template_filter()
def decimal(number: float | None, style: str = ".2f") -> str:
    return NO_VALUE if number is None else format(number, style).replace("-", "−")


@page.app_template_filter()
def signed(pull: float | None) -> str:
    return "0.00" if pull is not None and round(pull, 2) == 0 else decimal(pull, "+.2f")


@page.app_template_filter()
def counted(count: int, noun: str = "") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}" if noun else f"{count:,}"


@page.app_template_filter()
def moment(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone(UTC):%Y-%m-%d %H:%M} UTC"


@page.app_template_test()
def web_address(url: str) -> bool:
    """A stored URL may have any scheme, `javascript:` included. Only these become links."""
    return url.lower().startswith(("http://", "https://"))


@page.app_template_test()
def failed_search(status: str | None) -> bool:
    return bool(status) and status not in ANSWERED
