"""How the page words what the library says."""

import ast
import re
from pathlib import Path

import claimeval
from claimeval.service.page.wording import for_screen, percent

# These serve only the command line, or tell whoever runs the service what to do on its machine.
NOT_FOR_SCREENS = re.compile(r"localdb|database|requests?\.py|verifying.sources")


def messages(file):
    """The file's strings other than docstrings, with `x` for each value that is filled in."""
    tree = ast.parse(file.read_text(encoding="utf-8"))
    nodes = list(ast.walk(tree))
    skipped = {node.value for node in nodes if isinstance(node, ast.Expr)}
    skipped |= {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in set(nodes) - skipped:
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def test_no_advice_on_a_screen_names_an_option_or_a_command():
    library = Path(claimeval.__file__).parent
    files = [
        file for file in library.rglob("*.py") if not NOT_FOR_SCREENS.search(str(file.relative_to(library)))
    ]
    command = re.compile(r"[ (]--[a-z]{3}|^--[a-z]{3,} |`claimeval (?!db )")
    advice = [message for file in files for message in messages(file) if command.search(message)]
    assert len(advice) > 10
    assert [message for message in map(for_screen, advice) if command.search(message)] == []


def test_rounding_never_claims_certainty():
    assert list(map(percent, (0, 0.001, 0.5, 0.999, 1))) == ["0%", "<1%", "50%", ">99%", "100%"]
