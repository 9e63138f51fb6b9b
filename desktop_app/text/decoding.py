"""Bytes to text. Lines come out ending in `\\n`."""

import io


def decode_text(body: bytes) -> str:
    """Decode a table or any other text file, which does not say what character set it is in."""
    from chardet import EncodingEra, detect

    found = detect(body, max_bytes=len(body) + 1, prefer_superset=True, encoding_era=EncodingEra.MODERN_WEB)
    return io.TextIOWrapper(io.BytesIO(body), found["encoding"] or "utf-8", "replace").read()


def decode_page(body: bytes, content_type: str) -> str:
    """Decode a web page as a browser does, by its byte-order mark, its header or its `<meta>`."""
    from w3lib.encoding import html_to_unicode

    return io.StringIO(html_to_unicode(content_type, body)[1], newline=None).read()


def is_binary(text: str) -> bool:
    """Tell whether what was decoded was never text."""
    return text.count("\0", 0, 4096) > 8
