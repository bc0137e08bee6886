"""Reads an e-mail: what its sender wrote, without the messages that it quotes."""

import email
import email.policy
import re
from dataclasses import replace
from email.utils import parseaddr

from claimeval.reading.documents import plain_text
from claimeval.reading.documents.document import Block, Document, one_line
from claimeval.reading.documents.markup import blocks_of
from claimeval.reading.documents.text import read_text

_QUOTED_MARKUP = (
    "//blockquote[@type='cite' or contains(@class, 'gmail_quote')] | //*[contains(@class, 'yahoo_quoted')]"
    " | //*[@id='divRplyFwdMsg'] | //*[@id='divRplyFwdMsg']/following::*"
)
_WROTE = (
    r"(?:On|Am|Le|El|Op|Il) (?=[^\n]{0,40}\d)[^\n]{5,200}(?:\n[^\n]{0,100})?"
    r"\b(?:wrote|schrieb[^\n:]*|écrit ?|escribió|schreef[^\n:]*|scritto):"
)
_QUOTED_LINE = re.compile(rf"^(?:[ \t]*>.*|{_WROTE})$", re.MULTILINE)
# Below one of these, the earlier message follows with no marks.
_EARLIER_HEADER = re.compile(
    r"^(?:-+ ?(?:Original|Forwarded) Message ?-+|Begin forwarded message:"
    r"|(?:From|Von|De ?): (?:.*\n){0,4}?(?:.* )?(?:Sent|Date|Gesendet|Datum|Envoyé ?|Enviado(?: el)?):)",
    re.MULTILINE | re.IGNORECASE,
)
_UNMARKED_QUOTE = re.compile(rf"^{_WROTE}\n+(?![\s>])", re.MULTILINE | re.IGNORECASE)
_REPLY_SUBJECT = re.compile(r"(?i)(?:\[[^]]*\] *)*(?:re|aw|fwd?|wg|sv|tr|rv) ?:")


def read_mail(body: bytes) -> Document:
    message = email.message_from_bytes(body.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    part = message.get_body(("html", "plain"))
    if part is None:
        return Document(())
    text = plain_text(bytes(part.get_payload(decode=True)), part.get("Content-Type", ""))
    text = "\n".join(map(str.rstrip, text.splitlines()))
    blocks = _own_markup(text) if part.get_content_subtype() == "html" else _own_text(text)
    subject = one_line(message.get("Subject", ""))
    # A reply's subject is someone else's words.
    if subject and "In-Reply-To" not in message and not _REPLY_SUBJECT.match(subject):
        blocks = [Block(subject, "heading", 1), *blocks]
    sender = one_line(next(filter(None, parseaddr(str(message.get("From", "")))), "")) or None
    sent = getattr(message.get("Date"), "datetime", None)
    return Document(
        tuple(replace(block, speaker=sender) for block in blocks), subject, sent and str(sent.date())
    )


def _own_text(text: str) -> list[Block]:
    own = _UNMARKED_QUOTE.split(_EARLIER_HEADER.split(text)[0])[0]
    return list(read_text(_QUOTED_LINE.sub("", own)).blocks)


def _own_markup(html: str) -> list[Block]:
    blocks = blocks_of(html, without=_QUOTED_MARKUP)
    own = _EARLIER_HEADER.split("".join(f"{block.text}\n" for block in blocks))[0]
    return [block for block in blocks[: own.count("\n")] if not _QUOTED_LINE.fullmatch(block.text)]
