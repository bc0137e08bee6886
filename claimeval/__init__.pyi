from .errors import ClaimEvalError as ClaimEvalError
from .graph.store import Store as Store
from .workflows.connect import connect as connect
from .workflows.evaluate import evaluate as evaluate
from .workflows.rules import show_rules as show_rules
