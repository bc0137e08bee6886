"""Translation by a LibreTranslate server."""

from collections.abc import Iterator, Sequence

import requests

from claimeval.gathering.extract import one_line
from claimeval.gathering.outcomes import WebError
from claimeval.gathering.pacing import Halt
from claimeval.gathering.service import Service
from claimeval.gathering.settings import WebSettings

# A server may limit both the texts of a request and the sum of their lengths.
BATCH_TEXTS = 10
BATCH_CHARACTERS = 2000


class Translator(Service):
    at_once = 2

    def __init__(self, settings: WebSettings, halt: Halt) -> None:
        super().__init__("libretranslate", settings, halt, settings.translate_key)
        self._url = f"{str(settings.translate_url).rstrip('/')}/translate"

    def translate(self, texts: Sequence[str], source: str, target: str) -> list[str]:
        """Each text in the target language. Empty and repeated texts are not sent."""
        translated = {"": ""}
        for batch in _batches([text for text in dict.fromkeys(texts) if text]):
            body = {"q": batch, "source": source, "target": target, "format": "text"}
            key = {"api_key": self.key} if self.key else {}
            reply = self.call(requests.Request("POST", self._url, json={**body, **key})).get("translatedText")
            if not isinstance(reply, list) or len(reply) != len(batch):
                raise WebError(f"{self.name}: the reply does not hold a translation of each text")
            translated.update(zip(batch, (one_line(str(text)) for text in reply), strict=True))
        return [translated[text] for text in texts]


def _batches(texts: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    for text in texts:
        if batch and (len(batch) == BATCH_TEXTS or sum(map(len, [*batch, text])) > BATCH_CHARACTERS):
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch
