"""Whole numbers as a player reads them."""


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def counted(number: int, one: str, many: str = "") -> str:
    """Such as "1 life" or "−2 points"."""
    return f"{signed(number)} {one if abs(number) == 1 else many or one + 's'}"
