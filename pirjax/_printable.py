"""Making names from files safe to print."""


def printable(text: str) -> str:
    """Names come from files, and must not reach a terminal or a page as control codes."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def printable_lines(text: str) -> str:
    """`printable`, except that line breaks stay."""
    return "\n".join(map(printable, text.split("\n")))
