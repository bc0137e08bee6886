"""Shows a rule file, or the Cypher that grounds it."""

import json
from pathlib import Path

from claimeval.models.rule_files import load_rules
from claimeval.rules import Program
from claimeval.store.compile import compile_program


def show_rules(name: str | Path | Program, *, cypher: bool = False) -> str:
    """Check a shipped or user's rule file, and return its text or its queries. Needs no database."""
    program = name if isinstance(name, Program) else load_rules(name)
    if not cypher:
        return program.text
    parts = []
    for query, rules in compile_program(program).items():
        comments = [f"Grounds {rule}" for rule in rules] or ["Read for every model."]
        if query.anchor:
            comments.append(f"$ids: a chunk of the node ids of the category's {query.anchor} nodes.")
        comments += [f"${name}: {json.dumps(value)}" for name, value in query.parameters.items()]
        parts.append("".join(f"// {comment}\n" for comment in comments) + f"{query.text};\n")
    return "\n".join(parts)
