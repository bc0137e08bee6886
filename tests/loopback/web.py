"""Sites, and the services that list their pages."""

import threading
from contextlib import ExitStack
from functools import partial
from html import escape

from tests.loopback import services
from tests.loopback.server import Reply, Server

_PATHS = {
    "searxng": "/search",
    "serper": "/search",
    "serpapi": "/search",
    "wikipedia": "/w/api.php",
    "tavily": "/search",
    "fact-checks": "/v1alpha1/claims:search",
    "libretranslate": "/translate",
}


def article(*paragraphs, title="An article", head=""):
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return (
        f"<html><head><title>{escape(title)}</title>{head}</head><body><nav><a href='/'>Home</a></nav>"
        f"<article>{body}</article><footer>All rights reserved.</footer></body></html>"
    )


def pdf(*lines):
    """A PDF of one page in plain ASCII. Each line is a text, or its x, y, size and text."""
    placed = [
        (50, 700 - 14 * at, 12, line) if isinstance(line, str) else line for at, line in enumerate(lines)
    ]
    drawing = "\n".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, size, text in placed)
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources << /Font << /F {font} >> >> >>",
        f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
    ]
    file, index = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        index += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{file}{index}trailer\n<< /Size 5 /Root 1 0 R >>\nstartxref\n{len(file)}\n%%EOF\n".encode()


class Web(ExitStack):
    """Use it in a `with` block, put `environment` into effect, and `publish` pages.

    Each site has a loopback address of its own, so each is a source of its own.
    """

    def __init__(self, delay=0.0):
        super().__init__()
        self.results = {}
        """By query: dicts of url, title, snippet and date."""
        self.trouble = {}
        """By query: a Reply, or a function that makes one, which any search service gives instead."""
        self.wiki = {}
        """Articles' text by title."""
        self.dictionary = {}
        """English by Arabic, in whole texts."""
        self._delay = delay
        self._sites = {}
        self.services = {name: self.enter_context(Server(delay=delay)) for name in _PATHS}
        for name, server in self.services.items():
            server.add(_PATHS[name], partial(self._answer, getattr(services, name.replace("-", "_"))))

    @property
    def environment(self):
        """Settings that keep every request here. SearXNG is then the default provider."""
        return {
            "no_proxy": "*",
            "CLAIMEVAL_FETCH_FROM": "loopback",
            "CLAIMEVAL_SEARXNG_URL": self.services["searxng"].url,
            "CLAIMEVAL_SEARXNG_PER_MINUTE": "0",
            "CLAIMEVAL_TAVILY_URL": self.services["tavily"].url,
            "CLAIMEVAL_FACT_CHECKS_URL": self.services["fact-checks"].url,
            "CLAIMEVAL_SERPER_URL": self.services["serper"].url,
            "CLAIMEVAL_SERPER_KEY": services.KEY,
            "CLAIMEVAL_SERPAPI_URL": self.services["serpapi"].url,
            "CLAIMEVAL_SERPAPI_KEY": services.KEY,
            "CLAIMEVAL_WIKIPEDIA_URL": self.services["wikipedia"].url,
            "CLAIMEVAL_TRANSLATE_URL": self.services["libretranslate"].url,
        }

    def site(self, number):
        """The server of the source 127.0.1.NUMBER."""
        if number not in self._sites:
            self._sites[number] = self.enter_context(Server(f"127.0.1.{number}", self._delay))
        return self._sites[number]

    def publish(self, query, site, page, **hit):
        """Serve a page (HTML or any route), list it as the query's next result, and return its URL."""
        server = self.site(site)
        url = server.add(f"/page-{len(server.routes)}", page)
        self.list(query, url, **hit)
        return url

    def list(self, query, url, **hit):
        self.results.setdefault(query, []).append({"url": url, "title": "A result"} | hit)

    def stall(self, query):
        """Searches for it hang until the event that this returns is set, and then fail."""
        released = threading.Event()
        self.trouble[query] = lambda _: released.wait() and Reply(status=500)
        self.callback(released.set)
        return released

    def hits(self, query):
        return self.results.get(query, [])

    def searches(self, service="searxng"):
        """The queries that a service has had, not counting those for further pages of results."""
        asked = [request.fields for request in self.services[service].requests]
        return [fields["q"] for fields in asked if int(fields.get("pageno", fields.get("page", 1))) == 1]

    def _answer(self, service, request):
        query = next(filter(None, map(request.fields.get, ("q", "query", "srsearch"))), None)
        trouble = self.trouble.get(str(query))
        if trouble is None:
            return service(self, request)
        return trouble(request) if callable(trouble) else trouble
