"""The outside claims whose labels are known, split by page into a half to tune on and a half to report."""

import gzip
import json
from typing import NamedTuple

from desktop_app.model.pages.page import PageFile
from tests.support.corpus import CORPUS

HALVES = ("tuning", "held out")


class LabelledClaim(NamedTuple):
    half: str
    page: PageFile
    quote: str
    claim: str
    is_right: bool
    kind: str


def rows(path):
    return [json.loads(line) for line in (CORPUS / path).read_bytes().splitlines()]


def support_claims():
    """Every second page of each file, in order of name, is for tuning."""
    cases = {case["id"]: case for case in rows("quotes/cases.jsonl")}
    real = [{**cases[row["case"]], **row} for row in rows("support/real.jsonl")]
    invented = [{**row, "page": row["source"]} for row in rows("support/invented.jsonl")]
    for claims, folder in ((real, "quotes"), (invented, "support")):
        for position, name in enumerate(sorted({row["page"] for row in claims}), 1):
            on_page = [row for row in claims if row["page"] == name]
            body = (CORPUS / folder / name).read_bytes()
            body = gzip.decompress(body) if name.endswith(".gz") else body
            page = PageFile.of(body, on_page[0].get("content_type", "text/html; charset=utf-8"))
            for row in on_page:
                is_right = row["label"] == "right"
                yield LabelledClaim(
                    HALVES[position % 2], page, row["quote"], row["claim"], is_right, row["kind"]
                )
