"""What one gathering is to do, checked before anything is sent or stored."""

from dataclasses import dataclass
from typing import Any

from claimeval.errors import InputError
from claimeval.gathering.plan import Plan
from claimeval.gathering.search import choose_providers
from claimeval.gathering.search.documents import Folder
from claimeval.gathering.settings import WebSettings

DOCUMENTS = "documents"


@dataclass(frozen=True)
class Assignment:
    plan: Plan
    providers: list[str]
    settings: WebSettings
    documents_stamp: str | None
    """The state of the documents folder, if that is searched."""


def assign(remembered: Plan, settings: WebSettings | None = None, **options: Any) -> Assignment:
    """`options` are the fields of the plan to change."""
    settings = settings or WebSettings.load()
    plan = remembered.changed(**options)
    if plan.translate and not settings.translate_url:
        raise InputError("To translate, set CLAIMEVAL_TRANSLATE_URL to a LibreTranslate server.")
    providers = choose_providers(plan.search, settings)
    folder = settings.documents if DOCUMENTS in providers else None
    return Assignment(plan, providers, settings, Folder(folder).stamp() if folder else None)
