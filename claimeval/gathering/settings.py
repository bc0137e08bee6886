"""Where to search, and how far to go for a page."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, SecretStr, StringConstraints

from claimeval.settings import Section

PRODUCT = "ClaimEval"


def _sendable(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text and text.isascii() and text.isprintable()):
        raise ValueError("a key is one line of ASCII characters")
    return SecretStr(text)


_Address = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^https?://[^\s?#]+$")]
_Key = Annotated[SecretStr, AfterValidator(_sendable)]


class WebSettings(Section):
    """The operator's choices. None of them may come from a request to the service."""

    search: str | list[str] | None = None
    searxng_url: _Address | None = None
    serper_url: _Address = "https://google.serper.dev"
    serper_key: _Key | None = None
    serpapi_url: _Address = "https://serpapi.com"
    serpapi_key: _Key | None = None
    wikipedia_url: _Address = "https://{language}.wikipedia.org"
    documents: Path | None = None
    translate_url: _Address | None = None
    translate_key: _Key | None = None
    contact: str | None = Field(None, pattern=r"^[ -~]+$")

    results: int = Field(10, ge=1, le=100)
    passage_seed: int = 0

    fetch_from: Literal["public", "loopback", "any"] = "public"
    fetch_threads: int = Field(32, ge=1, le=256)
    fetch_per_host: int = Field(4, ge=1)
    fetch_bytes: int = Field(10_000_000, ge=1)
    fetch_seconds: float = Field(20, gt=0)
    fetch_redirects: int = Field(5, ge=0)
    longest_wait: float = Field(65, ge=0)

    @property
    def user_agent(self) -> str:
        """In Wikimedia's form. The contact is the operator's: ours would make all users share a quota."""
        contact = f" ({self.contact})" if self.contact else ""
        return f"{PRODUCT}/{version('claimeval-graph')}{contact} python-requests/{version('requests')}"
