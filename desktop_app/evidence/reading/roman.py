"""Roman numerals, with which both browsers and Word number lists."""

_LETTERS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


def roman(number: int) -> str:
    """Write a number from 1 to 3,999 in lower case."""
    written = ""
    for value, letters in _LETTERS:
        repeats, number = divmod(number, value)
        written += letters * repeats
    return written
