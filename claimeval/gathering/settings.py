"""The settings of searching and fetching. None of them may come from a request to the service."""

import re
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field, NonNegativeInt, SecretStr, create_model

from claimeval.settings import Section

PRODUCT = "ClaimEval"


class WebSettings(Section):
    search: str | list[str] | None = None
    documents: Path | None = None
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
        """The header in Wikimedia's form. A contact of our own would make all users share one quota."""
        contact = f" ({self.contact})" if self.contact else ""
        return f"{PRODUCT}/{version('claimeval-graph')}{contact} python-requests/{version('requests')}"


class Access(NamedTuple):
    """The settings that every outside service has, such as CLAIMEVAL_SERPER_URL."""

    url: str | None
    key: SecretStr | None
    per_minute: int | None


def service_settings(prefix: str) -> Access:
    section = _section(prefix).load()
    return Access(*(getattr(section, f"{prefix}_{name}") for name in Access._fields))


@cache
def _section(prefix: str) -> type[Section]:
    fields: dict[str, Any] = {
        f"{prefix}_url": (Annotated[str, AfterValidator(_address)] | None, None),
        f"{prefix}_key": (Annotated[SecretStr, AfterValidator(_sendable)] | None, None),
        f"{prefix}_per_minute": (NonNegativeInt | None, None),
    }
    return create_model(prefix, __base__=Section, **fields)


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s?#]+", url.strip()):
        raise ValueError("an address starts with http:// or https://, and has no spaces, ? or #")
    return url.strip()


def _sendable(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text and text.isascii() and text.isprintable()):
        raise ValueError("a key is one line of ASCII characters")
    return SecretStr(text)
