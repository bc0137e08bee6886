"""A client of the OpenAI-compatible chat server that the user has named. Without one, nothing is sent."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import requests
from pydantic import Field, PositiveFloat, SecretStr
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from claimeval.errors import InputError, UnavailableError
from claimeval.settings import Section

RETRIES = Retry(
    total=3,
    read=0,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    allowed_methods=None,
    raise_on_status=False,
    retry_after_max=60,
)
CONNECT_SECONDS = 10
REASON_CHARACTERS = 300
_OPTIONS: dict[str, Any] = {
    "temperature": 0,
    "logprobs": True,
    "top_logprobs": 10,
    "reasoning_effort": "none",
}
"""Some servers and models refuse one of these, which is then left out."""


class LlmSettings(Section):
    llm_url: str | None = Field(None, pattern=r"^https?://[^\s?#]+$")
    llm_model: str | None = None
    llm_key: SecretStr | None = None
    llm_threads: int = Field(4, ge=1, le=64)
    llm_seconds: PositiveFloat = 300


class Answer(NamedTuple):
    fields: dict[str, Any]
    tokens: list[dict[str, Any]]
    """Each with its `token` and `top_logprobs`; empty if the server gives none."""


class MalformedAnswerError(UnavailableError):
    """The server replied, but not with what was asked."""


class Chat:
    """Asks the language model for answers in JSON. Threads may share it."""

    def __init__(self) -> None:
        self.settings = settings = LlmSettings.load()
        if not (settings.llm_url and settings.llm_model):
            raise InputError(
                "To use a language model, set CLAIMEVAL_LLM_URL to an OpenAI-compatible server, such as "
                "http://127.0.0.1:11434/v1, and CLAIMEVAL_LLM_MODEL to one of its models."
            )
        self._url = f"{settings.llm_url.rstrip('/')}/chat/completions"
        self._key = settings.llm_key.get_secret_value().strip() if settings.llm_key else ""
        self._session = requests.Session()
        self._session.mount(self._url, HTTPAdapter(max_retries=RETRIES, pool_maxsize=settings.llm_threads))
        self._refused: set[str] = set()

    def ask(
        self, instructions: str, data: Mapping[str, Any], fields: Mapping[str, Any], most_tokens: int
    ) -> Answer:
        """Ask for an object with these `fields`, each given as a JSON schema.

        `data` is sent as JSON, so that no text in it passes for an instruction.
        """
        schema = {
            "type": "object",
            "properties": fields,
            "required": list(fields),
            "additionalProperties": False,
        }
        body = {
            "model": self.settings.llm_model,
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": schema, "strict": True},
            },
        }
        reply = self._post(body, most_tokens)
        try:
            choice = reply.json()["choices"][0]
            content = choice["message"]["content"]
            answer = json.loads(content[content.index("{") : content.rindex("}") + 1])
            return Answer(
                {name: answer[name] for name in fields}, (choice.get("logprobs") or {}).get("content") or []
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise MalformedAnswerError("The language model's reply was empty or malformed.") from None

    def _post(self, body: Mapping[str, Any], most_tokens: int) -> requests.Response:
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        options = {
            name: value
            for name, value in (_OPTIONS | {limit: most_tokens}).items()
            if name not in self._refused
        }
        try:
            reply = self._session.post(
                self._url,
                json={**body, **options},
                headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                timeout=(CONNECT_SECONDS, self.settings.llm_seconds),
                allow_redirects=False,
            )
        except (requests.RequestException, UnicodeError) as error:
            # Only the type, since the message may hold the key.
            raise UnavailableError(
                f"The server in CLAIMEVAL_LLM_URL did not answer ({type(error).__name__})."
            ) from None
        if reply.status_code == 400 and (
            named := {name for name in options if name.removeprefix("top_") in reply.text}
        ):
            self._refused |= named
            return self._post(body, most_tokens)
        if reply.status_code != 200:
            reason = " ".join((reply.text.replace(self._key, "...") if self._key else reply.text).split())
            raise UnavailableError(
                f"The server in CLAIMEVAL_LLM_URL answered {reply.status_code}: {reason[:REASON_CHARACTERS]}"
            )
        return reply
