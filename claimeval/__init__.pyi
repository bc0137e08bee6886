from .errors import ClaimEvalError as ClaimEvalError
from .graph.store import Store as Store
from .workflows.connect import connect as connect
