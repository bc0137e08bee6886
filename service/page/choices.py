"""What the forms offer, taken from the library's own lists."""

from claimeval.models.catalog import MODELS
from claimeval.rules.program import shipped_files
from claimeval.service.page.blueprint import page
from claimeval.store.store import Row


@page.app_template_global()
def choices() -> Row:
    from claimeval.gathering.search import PROVIDERS
    from claimeval.pipeline.stance import METHODS
    from claimeval.solvers.solver import SOLVERS

    return {
        "models": MODELS,
        "rule_files": list(shipped_files()),
        "example_rules": [name for name in shipped_files() if name not in MODELS],
        "providers": list(PROVIDERS),
        "solvers": SOLVERS,
        "stances": METHODS,
    }
