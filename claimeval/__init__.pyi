from .errors import ClaimEvalError as ClaimEvalError
from .graph.store import Store as Store
from .workflows.check import check as check
from .workflows.connect import connect as connect
from .workflows.evaluate import evaluate as evaluate
from .workflows.gather import gather as gather
from .workflows.rules import show_rules as show_rules
