"""Bytes to text, the same way for every page, table and text file."""


def decode_text(body: bytes, content_type: str = "") -> str:
    """Decode in the character set that is declared, or else the likeliest. Lines end in `\\n`."""
    from w3lib.encoding import html_to_unicode

    text = html_to_unicode(content_type, body)[1]
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_binary(text: str) -> bool:
    """Tell whether what was decoded was never text."""
    return text.count("\0", 0, 4096) > 8
