"""How values read on the page: the templates' filters, and the words for stored names."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from claimeval.gathering.outcomes import ANSWERED
from claimeval.service.page.screens import page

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

# The library's advice names options and commands. These are the controls that do the same on a screen.
CONTROLS = {
    r"give --dates day-first or --dates month-first": "choose under “01/02/2024 means”",
    r"give --encoding": "name it under “Encoding”",
    r"Give --refresh": "Press “Search for evidence”",
    r"give --rules again": "paste it again on Evaluate",
    r"--(stance|solver|model) ([\w-]+)": r"the \1 “\2”",
    r"--(stance|solver|model)\b": r"\1",
    r"\(--column \w+\.(\w+)=\)": r"(“No column” under \1)",
    r"\(--column \w+\.(\w+)=NAME\)": r"(under \1)",
    r"\(--column \w+\.(\w+)=(.+?)\)": r"(“\2” under \1)",
    r"\(--(scale|sheet) .*?\)": "(below)",
    r"--invert-ratings": "tick “A higher rating is worse”",
    r"--reword": "tick “Accept new wording under a labelled id”",
    r"--restore-dropped": "tick “Bring back removed rows”",
    r"--replace\b": "“Remove what these files no longer have”",
    r"with `claimeval label`": "on Review",
    r"Run `claimeval evaluate[^`]*`": "Press “Evaluate now”",
    r"`claimeval list`": "Home",
    r"`claimeval drop[^`]*`": "Dropping it again, on Export,",
}


@page.app_template_filter()
def for_screen(message: str) -> str:
    for pattern, control in CONTROLS.items():
        message = re.sub(pattern, control, message)
    return message


@page.app_template_test()
def pointing(message: str) -> bool:
    """Whether an error marks a column with a caret on a line of its own."""
    return bool(re.search(r"^\s*\^+$", message, re.MULTILINE))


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


@page.app_template_filter()
def as_options(values: Iterable[str], blank: str | None = None) -> dict[str, str]:
    """The options of a list whose values are shown as they are. `blank` names the empty value."""
    return {value: value for value in values} | ({"": blank} if blank else {})


@page.app_template_test()
def web_address(url: str) -> bool:
    """A stored URL may have any scheme, `javascript:` included. Only these become links."""
    return url.lower().startswith(("http://", "https://"))


@page.app_template_test()
def failed_search(status: str | None) -> bool:
    return bool(status) and status not in ANSWERED
