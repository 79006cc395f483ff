"""When to knock: advice on one position, the knock map over all of them, and the rule cards."""

from lab.advice.advisor import advise, advise_round, prepare
from lab.advice.result import Advice

__all__ = ["Advice", "advise", "advise_round", "prepare"]
