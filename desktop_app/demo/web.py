"""Serves the invented sites as a proxy would deliver them. Nothing is ever forwarded."""

import html
from string import Template

from desktop_app.demo.content import pages
from desktop_app.demo.service.server import Whole
from desktop_app.system.bundled import resource


def page_at(url: str, *, revised: bool) -> Whole:
    page = next((page for page in pages().values() if page.url == url), None)
    if page is None:
        return Whole(404, "text/plain", b"The demo has only its own sample pages.")
    if page.pdf:
        return Whole(page.status, "application/pdf", resource("demo", page.pdf).read_bytes())

    from markdown_it import MarkdownIt

    body = page.body.replace(*page.revision) if revised and page.revision else page.body
    document = Template(resource("demo", "page.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(page.title),
        site=html.escape(page.site),
        author=html.escape(page.author),
        published=page.published,
        body=MarkdownIt("js-default").render(body),
    )
    return Whole(page.status, "text/html; charset=utf-8", document.encode())
