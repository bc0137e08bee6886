"""Links that open a claim, a source or a category in Neo4j Browser."""

import re
from string import Template
from urllib.parse import quote

from claimeval.localdb.home import Home, running_server
from claimeval.settings import Section, Settings
from claimeval.store.statements import statement

# Browser cuts a query at & or #, even when percent-encoded, and reads ; and // itself.
# A `u` after a backslash goes too, because Cypher expands \u before it looks for the end of a string.
_SPECIAL = re.compile(r"""[\x00-\x1f\x7f-\x9f\u2028\u2029&#;/"\\]|(?<=\\)u""")


class BrowserSettings(Section):
    """Where users reach Neo4j Browser, if not on the local server."""

    browser_url: str | None = None


def browser_address(settings: Settings | None = None) -> str | None:
    """`CLAIMEVAL_BROWSER_URL`, or else the local server's Browser while that server is in use."""
    settings = settings or Settings.load()
    server = None if settings.neo4j_uri else running_server(Home.of(settings))
    return BrowserSettings.load().browser_url or (server.browser if server else None)


def claim_link(browser: str, category: str, claim_id: str) -> str:
    """Opens `browser` with a query in the editor that draws the claim and its sources."""
    return _link(browser, statement("examples/claim_graph"), category=category, claim=claim_id)


def source_link(browser: str, category: str, domain: str) -> str:
    """Opens `browser` with a query in the editor that draws the source and its claims."""
    return _link(browser, statement("examples/source_graph"), category=category, domain=domain)


def guide_link(browser: str, category: str) -> str:
    """Opens `browser` with a command in the editor that points the guide's queries at the category."""
    return _link(browser, statement("browser/pick_parameters"), category=category)


def _link(browser: str, text: str, **parameters: str) -> str:
    # A link can carry a query but not its parameters.
    literals = {name: _literal(value) for name, value in parameters.items()}
    query = Template(text).substitute(literals).strip()
    return f"{browser}{'&' if '?' in browser else '?'}cmd=edit&arg={quote(query, safe='')}"


def _literal(text: str) -> str:
    escaped = _SPECIAL.sub(lambda match: _escape(match[0]), text)
    return f'"{escaped}"'


def _escape(character: str) -> str:
    return f"\\{character}" if character in '"\\' else f"\\u{ord(character):04x}"
