"""Shows a rule file or the Cypher that grounds it, and takes rules that were sent to the service."""

from pathlib import Path

from claimeval.errors import InputError, RuleError
from claimeval.files.problems import shown
from claimeval.grounding.cypher import compile_program
from claimeval.models.rule_files import load_rules
from claimeval.rules import Program, parse
from claimeval.rules.predicates import File
from claimeval.rules.program import shipped_files
from claimeval.store.queries import for_reading

_PARAMETER = 'In Browser, first name the category with  :param category => "NAME"'
_SIDES = "SupportsClaim takes the rows with side 1, DoesNotSupportClaim -1, and MentionsClaim 0."


def show_rules(name: str | Path | Program, *, cypher: bool = False, category: str | None = None) -> str:
    """Check a shipped or user's rule file, and return its text or its queries. Needs no database.

    The queries take the parameter `$category`, unless a `category` is given to be written into them.
    """
    program = name if isinstance(name, Program) else load_rules(name)
    if not cypher:
        return program.text
    parts: list[str] = []
    for query, rules in compile_program(program).items():
        comments = [_PARAMETER] if category is None and not parts else []
        comments += [f"Grounds {rule}" for rule in rules] or ["Read for every model."]
        if any(column.name == "side" for column in (*query.columns, *query.explanatory)):
            comments.append(_SIDES)
        parts.append("".join(map(_comment, comments)) + f"{for_reading(query, category)};\n")
    return "\n".join(parts)


def supplied_rules(rules: str, file: str = "rules.psl") -> Program:
    """A shipped file's name or the text of rules, from someone who may not read this machine's files."""
    shipped, name = shipped_files(), rules.strip()
    if name in shipped:
        return load_rules(shipped[name])
    if "(" not in rules and "include" not in rules.split():
        raise InputError(f"{shown(rules)} is neither the text of rules nor one of {', '.join(shipped)}.")
    program = parse(rules, file)
    for predicate in program.predicates.values():
        if isinstance(predicate.origin, File):
            raise RuleError(
                f"{predicate.place}: rules that are sent to the service cannot read files. Import "
                f"{predicate.name} as a column and use `from property`, or use the command line."
            )
    return program


def _comment(text: str) -> str:
    # Cypher expands \u escapes even in comments, where one could end the line.
    return "// " + " ".join(text.splitlines()).replace("\\", "\\\\") + "\n"
