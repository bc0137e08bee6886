"""What the forms offer, taken from the library's own lists."""

from claimeval.graph.store import Row
from claimeval.models.catalog import MODELS
from claimeval.rules.program import shipped_files
from claimeval.service.page.blueprint import page


@page.app_template_global()
def choices() -> Row:
    from claimeval.solve.solver import SOLVERS
    from claimeval.web.search import PROVIDERS
    from claimeval.workflows.stance import METHODS

    return {
        "models": MODELS,
        "rule_files": list(shipped_files()),
        "example_rules": [name for name in shipped_files() if name not in MODELS],
        "providers": list(PROVIDERS),
        "solvers": SOLVERS,
        "stances": METHODS,
    }
