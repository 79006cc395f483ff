"""When to knock: advice on one position, and the knock map over all of them."""

from lab.advice.advisor import advise, advise_round
from lab.advice.result import Advice

__all__ = ["Advice", "advise", "advise_round"]
