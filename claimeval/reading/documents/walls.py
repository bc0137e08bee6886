"""Recognises what a site sends in place of a page: consent walls, paywalls, errors and search results."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from claimeval.reading.documents.document import TITLE_PARTS, Document, SearchPageError, WallError

LONGEST_REQUEST = 600


@dataclass(frozen=True)
class _Wall:
    reason: str
    title: str
    """Matches a whole title or headline, without the site's name."""
    line: str
    """Matches in a line that speaks to the visitor."""
    most_other_text: int
    """With this many characters of other text, the page has something to say after all."""


_CONSENT = _Wall(
    "the page only asks for consent to cookies",
    r"before you continue.*|we (?:value|respect|care about) your privacy"
    r"|(?:cookie|privacy) (?:consent|settings|choices)"
    r"|your privacy(?: choices| matters)?|bevor sie .*",
    r"\b(?:we|our partners|this (?:web)?site)\b[^.]{0,40}\b(?:uses?|store|set|place)\b[^.]{0,30}\bcookies"
    r"|(?:^|[.!] |please |\byou\b[^.]{0,40})(?:accept|reject|allow|manage|enable|consent to) (?:\w+ )?cookies"
    r"|\bour use of cookies"
    r"|\b(?:accept|reject) all\W*$"
    r"|(?:store and(?:/or)? access|access) information on (?:a|your) device"
    r"|^we (?:value|respect) your privacy"
    r"|\b(?:wir|nous|utilizamos|usamos|utilizziamo|wij|we gebruiken)\b[^.]{0,60}\bcookies?\b"
    r"|ملفات تعريف الارتباط",
    20,
)
_PAYWALL = _Wall(
    "the page is behind a paywall or a sign-in",
    r"(?:subscribe|sign in|log ?in|register)(?: to (?:read|continue).*| required)?|subscribers only",
    r"(?:^|[.!?] |please |you (?:must|need to|have to) )(?:subscribe|sign (?:in|up)|log ?in|register"
    r"|create an? "
    r"(?:free )?account)\b[^.]{0,40}\bto (?:continue|keep reading|read (?:on|the (?:full|rest)|this)"
    r"|unlock|view this)"
    r"|to (?:continue|keep|go on) reading\b[^.]{0,40}\b(?:subscri|sign|log|register)"
    r"|this (?:article|content|story|page) is\b[^.]{0,40}\b(?:subscribers|members)|already a subscriber\?"
    r"|you(?:[’']ve| have) (?:reached|used|read)\b[^.]{0,30}\b(?:limit|free (?:articles|stories))"
    r"|réservé aux abonnés|nur für abonnenten|(?:solo|exclusivo) para suscriptores",
    300,
)
_CAPTCHA = _Wall(
    "the page asks for a browser or a captcha",
    r"just a moment|attention required|access denied|(?:403 )?forbidden|are you a (?:robot|human)"
    r"|security check"
    r"|captcha|robot check|pardon our interruption",
    r"(?:verify|verifying|confirm|prove) (?:that )?you(?:[’']re| are) (?:a human|human|not a (?:ro)?bot)"
    r"|checking (?:your browser|if the site connection)|unusual traffic from your"
    r"|complete the (?:captcha|security)"
    r"|(?:please|must|need to) (?:enable|turn on) (?:javascript|js)|^enable javascript"
    r"|^javascript is (?:disabled|required)"
    r"|you (?:do not|don[’']t) have permission to access|(?:disable|turn off) (?:your|any) ad ?blocker",
    150,
)
_NOT_FOUND = _Wall(
    "the page says that it was not found",
    r"(?:(?:error|oops)\W*)?(?:404\W*)?(?:(?:page|file|article|content) )?not found(?:\W*404)?"
    r"|(?:error )?404(?: error)?"
    r"|seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|الصفحة غير موجودة",
    r"\b(?:page|article|story|content|url) (?:that )?(?:you\b[^.]{0,30}|requested )(?:not|n[’']t|no longer"
    r"|removed|moved)"
    r"|(?:^|sorry\W+|oops\W+)(?:this|that|the) (?:requested )?(?:page"
    r"|url)\b[^.]{0,90}(?:(?:not|n[’']t) (?:be )?(?:found|exist)"
    r"|no longer (?:exists|available))"
    r"|\b(?:does not|doesn[’']t) (?:yet )?have an? (?:article|page|entry) (?:with|by|under) (?:this|that)"
    r"|\bthere is currently no text in this page"
    r"|\bwe (?:could ?n[o’']t|can ?n?[o’']t) find (?:the|that|this) page",
    400,
)
_SEARCH = _Wall(
    "the page is a search, not an article",
    r"search(?: results)?(?::.*)?|(?:search )?results for .*[\"”].*|search results for.*"
    r"|you searched for.*|no results(?: found)?(?: for.*)?"
    r"|nothing found",
    r"^(?:sorry\W+(?:but )?)?(?:(?:there (?:are|were)|we found|found|showing) )?(?:no|0|zero) (?:search )?"
    r"(?:results?|matches|articles|hits|records)(?: (?:were |was )?found)?(?:\W*$"
    r"| (?:for|matching|match(?:ed)? your)\b)"
    r"|^you searched for|^search results for|^(?:your )?(?:query|search(?: terms?)?):"
    r"|^(?:showing|displaying)\b[^.]{0,15}\bof 0\b"
    r"|\byour (?:search|query)\b.{0,200}\b(?:did ?n[o’']t (?:match|return)|(?:no|0) "
    r"(?:results|matches))|nothing (?:matched|matches) your"
    r"|^(?:sorry\W+)?nothing (?:matched|matches|was found)"
    r"|\bwe (?:could ?n[o’']t|did ?n[o’']t) find any(?:thing| results)"
    r" (?:for|matching)|^keine (?:ergebnisse|treffer)|^aucun résultat|^no se encontraron resultados"
    r"|^لا توجد نتائج",
    600,
)
_WALLS = (_SEARCH, _CONSENT, _PAYWALL, _CAPTCHA, _NOT_FOUND)
_ANY_LINE = re.compile(f"{_CONSENT.line}|{_PAYWALL.line}")
_HINT = re.compile(
    r"cookie|subscri|abonn|suscri|accept|reject|device|privacy|sign |log ?in|regist|free|limit|members"
    r"|الارتباط"
)
# The rest of what a wall says, such as the labels of its buttons.
_SMALL_PRINT = re.compile(
    r"^[^.!?。]{0,25}$|privacy (?:policy|settings)|personali[sz]ed (?:ads|content)|cancel (?:at )?any ?time"
    r"|\byour (?:choices?|consent|data|device|settings|preferences|experience|browser|subscription)\b"
)


def is_request(text: str) -> bool:
    """Whether a line asks the visitor to accept cookies or to subscribe."""
    text = text.lower()
    return len(text) < LONGEST_REQUEST and bool(_HINT.search(text) and _ANY_LINE.search(text))


def refuse_walls(document: Document, page_lines: Iterable[str]) -> None:
    """Raise `WallError` if the page is a wall. `page_lines` include those around its article."""
    texts = [block.text.lower() for block in document.blocks if block.kind != "heading"]
    if sum(map(len, texts)) > 3000:
        return
    headings = [block.text.lower() for block in document.blocks if block.kind == "heading"]
    titles = [part.strip(" .!?…") for part in TITLE_PARTS.split(document.title.lower()) + headings[:1]]
    around = islice(page_lines, 200 if len(document.blocks) < 20 else 0)
    lines = [*texts, *headings, *(line.lower() for line in around if is_request(line))]
    for wall in _WALLS:
        other = sum(
            len(text) for text in texts if not re.search(wall.line, text) and not _SMALL_PRINT.search(text)
        )
        said = any(re.search(wall.line, line) for line in lines)
        titled = any(re.fullmatch(wall.title, title) for title in titles)
        if (said and other < wall.most_other_text) or (titled and other < (1500 if said else 600)):
            raise (SearchPageError if wall is _SEARCH else WallError)(wall.reason)
