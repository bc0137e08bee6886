"""Runs a grammar over text, and turns its failures into errors with a place and a hint."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from claimeval.errors import LimitError
from claimeval.rules.syntax import Place
from claimeval.settings import Settings

MAX_DEPTH = 40
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_BRACKETS = r"""(?://|#).*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|/\*|[][(){}'"`]"""
"""Comments and quoted text match whole, so that the brackets in them do not count."""
_TERMINAL_WORDS = {
    "NAME": "a name",
    "MODEL": "the name of a model",
    "NUMBER": "a number",
    "STRING": "a quoted constant",
    "WEIGHT": "a weight such as `1:`",
    "EXPONENT": "`^2`",
    "RELATION": "`=`, `<=`, `>=`",
    "COMPARISON": "`!=`, `==`",
    "CARDINALITY": "`|X|`",
    "EXTREME": "`@Min`, `@Max`",
    "CYPHER": "a pattern in backticks",
    "$END": "the end",
}


@dataclass(frozen=True)
class Hint:
    """Advice for a failure where the text before and after it matches these expressions."""

    before: str
    after: str
    advice: str


@dataclass(frozen=True)
class Source:
    text: str
    start: Place

    def place(self, position: int) -> Place:
        lines = self.text.count("\n", 0, position)
        column = position - self.text.rfind("\n", 0, position) + (0 if lines else self.start.column - 1)
        return Place(self.start.file, self.start.line + lines, column)

    def place_of(self, part: Tree[Token] | Token) -> Place:
        where = part.meta if isinstance(part, Tree) else part
        line, column = where.line or 1, where.column or 1
        indent = self.start.column - 1 if line == 1 else 0
        return Place(self.start.file, self.start.line + line - 1, column + indent)

    def parse(self, grammar: str, hints: tuple[Hint, ...]) -> Tree[Token]:
        parser = _parser(grammar)
        try:
            tree = parser.parse(self.text)
        except UnexpectedInput as error:
            position = error.pos_in_stream or 0
            if isinstance(error, UnexpectedToken) and error.token.type == "$END":
                position = error.token.end_pos or 0
            raise self.place(position).error(self._describe(parser, error, position, hints)) from None
        self._limit_depth(tree)
        return tree

    def _describe(self, parser: Lark, error: UnexpectedInput, position: int, hints: tuple[Hint, ...]) -> str:
        before = self.text[max(0, position - 200) : position]
        after = self.text[position : position + 200]
        found = f"unexpected `{after.split()[0][:20]}`" if after.strip() else "unexpected end"
        fitting = (h for h in hints if re.search(rf"(?:{h.before})\Z", before) and re.match(h.after, after))
        advice = (
            self._unclosed(position) or next((h.advice for h in fitting), None) or _expected(parser, error)
        )
        lead = before.rpartition("\n")[2][-80:].expandtabs(1)
        rest = after.partition("\n")[0][:60]
        caret = " " * len(lead) + "^"
        return f"{found}.\n  {lead}{rest}\n  {caret}\nHint: {advice}"

    def _unclosed(self, position: int) -> str | None:
        """Advice if a bracket is open at the failure, and nothing after it closes that bracket."""
        opened: list[int] = []
        for found in re.finditer(_BRACKETS, self.text):
            if found[0] in _CLOSING:
                opened.append(found.start())
            elif opened and found[0] == _CLOSING[self.text[opened[-1]]]:
                opened.pop()
            elif found[0] in ("'", '"', "`", "/*"):
                return None
        if not (before := [start for start in opened if start < position]):
            return None
        place, bracket = self.place(before[-1]), self.text[before[-1]]
        where = f"line {place.line}, column {place.column}"
        return f"a `{_CLOSING[bracket]}` is missing, for the `{bracket}` at {where}."

    def _limit_depth(self, tree: Tree[Token]) -> None:
        level = [tree]
        for _ in range(MAX_DEPTH):
            level = [child for parent in level for child in parent.children if isinstance(child, Tree)]
        if level:
            raise LimitError(f"{self.start.file}: an expression is nested more than {MAX_DEPTH} deep.")


def unquoted(token: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


@cache
def _parser(grammar: str) -> Lark:
    folder = Settings.load().cache
    # Lark does without its cache if it cannot write there.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    # A pattern is written out again token by token, so its tree keeps them all.
    return Lark.open(
        f"{grammar}.lark",
        rel_to=__file__,
        parser="lalr",
        propagate_positions=True,
        keep_all_tokens=grammar == "pattern",
        cache=str(folder / f"{grammar}.lark-tables"),
    )


def _expected(parser: Lark, error: UnexpectedInput) -> str:
    names = getattr(error, "accepts", None) or getattr(error, "allowed", None) or ()
    words = sorted(
        _TERMINAL_WORDS.get(name) or f"`{parser.get_terminal(name).pattern.value}`" for name in names
    )
    return f"expected one of {', '.join(words)}."
