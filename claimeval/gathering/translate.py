"""Translates texts with a LibreTranslate server."""

import textwrap
from collections.abc import Sequence
from functools import cached_property

from claimeval.gathering.client import Json, Service, records
from claimeval.gathering.outcomes import WebError
from claimeval.gathering.session import Session
from claimeval.reading.documents.document import one_line
from claimeval.reading.language import sentences

BATCH_TEXTS = 10
LONGEST_TEXT = 5_000


class Translator(Service):
    prefix = "translate"
    needs = "url"
    at_once = 2

    def __init__(self, session: Session) -> None:
        super().__init__("libretranslate", session)

    def knows(self, language: str) -> bool:
        """Return whether the server has a model for the language. It lists Chinese as zh-Hans."""
        return not self._languages or _code(language) in self._languages

    def translate(self, texts: Sequence[str], source: str, target: str) -> list[str]:
        """Return each text in the target language. Empty and repeated texts are not sent."""
        pieces = [self._pieces(text, source) for text in texts]
        new = list(dict.fromkeys(piece for text in pieces for piece in text))
        translated: dict[str, str] = {}
        for start in range(0, len(new), BATCH_TEXTS):
            try:
                translated |= self._translate_batch(new[start : start + BATCH_TEXTS], source, target)
            except WebError as error:
                raise error.named(self.name) from None
        return [one_line(" ".join(translated[piece] for piece in text)) for text in pieces]

    def _translate_batch(self, texts: list[str], source: str, target: str) -> dict[str, str]:
        fields = {"q": texts, "source": _code(source), "target": _code(target), "format": "text"}
        fields |= {"api_key": self.key} if self.key else {}
        reply = self.call("POST", f"{self.url}/translate", json=fields).get("translatedText")
        if not isinstance(reply, list) or len(reply) != len(texts):
            raise WebError("the reply does not hold a translation of each text")
        return dict(zip(texts, map(str, reply), strict=True))

    def _pieces(self, text: str, language: str) -> list[str]:
        """Split a text that is past the server's limit into sentences, and those into shorter parts."""
        parts = [text] if len(text) <= self._longest else sentences(text, language)
        return [piece for part in parts for piece in textwrap.wrap(part, self._longest)]

    @cached_property
    def _longest(self) -> int:
        limit = self._about("frontend/settings").get("charLimit")
        return limit if isinstance(limit, int) and limit > 0 else LONGEST_TEXT

    @cached_property
    def _languages(self) -> set[str]:
        listed = records(self._about("languages"), "items", optional=True)
        return {str(each.get("code")).partition("-")[0] for each in listed}

    def _about(self, path: str) -> Json:
        """Return what the server says of itself, or nothing. If it is down, translating fails next."""
        try:
            return self.call("GET", f"{self.url}/{path}")
        except WebError:
            return {}


def _code(language: str) -> str:
    """Return LibreTranslate's code for a language."""
    return "nb" if language == "no" else language
