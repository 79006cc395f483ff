"""The numbers that stand for decisions, moves and endings."""

NOBODY = -1
NO_CARD = -1
NO_MOVE = -1
TURN_LIMIT = 200

# A lane's phase. The first three are also the decisions: a lane moves when its phase is the block's decision.
DRAW, PLACE, FLIP, WAIT, OVER = range(5)

# Moves at a draw. Once Scat's stock has run out, STOCK is the move called `end`.
STOCK, TAKE, KNOCK = range(3)
JUST_FLIP = 3  # Six-card Golf: draw nothing, and go on to a flip

# A discard, swap or flip is the slot's number, from 0, or one of these.
DRAWN = 3  # Scat: discard the card just drawn
TOSS = 6  # Golf: the same
PASS = 6  # Six-card Golf: decline the flip after a toss
MOST_MOVES = 7

ENDINGS = ("knock", "thirty_one", "stock", "all_up", "turn_limit")
BY_KNOCK, BY_THIRTY_ONE, BY_STOCK, BY_ALL_UP, BY_TURN_LIMIT = range(5)
