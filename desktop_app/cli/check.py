"""Runs `quotetrail check`, which looks for each quote of a table in its source."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable

from desktop_app.cli.as_json import Json, finding_json, origin_json
from desktop_app.cli.hints import page_hints
from desktop_app.cli.terminal import note, put
from desktop_app.formats.tables.writing import TABLE_SUFFIXES, write_table
from desktop_app.model.check_wording import copy_label, finding_summary
from desktop_app.model.checks import Origin, Reason
from desktop_app.model.errors import InvalidInput
from desktop_app.model.standing import support_of
from desktop_app.research.checks.quote_table import check_quotes, read_quotes, results_table
from desktop_app.research.research import Research
from desktop_app.system.files import ensure_writable, write_atomically
from desktop_app.text.plain import counted, shorten

_JSON_SUFFIXES = (".jsonl", ".json")


async def check(research: Research, arguments: Namespace) -> bool:
    if output := arguments.output:
        if output.suffix.lower() not in (*TABLE_SUFFIXES, *_JSON_SUFFIXES):
            raise InvalidInput("The name of the output must end in .xlsx, .csv or .jsonl.")
        ensure_writable(output, overwrite=arguments.force)
    table = await read_quotes(arguments.file)
    rows = table.rows
    for remark in table.sheet.notes:
        note(remark)
    reading = None
    if arguments.opinion:
        from desktop_app.research.checks.table_opinions import TableOpinions

        reading = TableOpinions(research.opinions.reader)
    checks = await check_quotes(
        research.pages, research.finder, rows, arguments.file.parent, opinions=reading
    )
    findings = [each.finding for each in checks]
    opinions = reading.by_row if reading else {}
    checked = list(zip(rows, findings, map(opinions.get, range(len(rows))), strict=True))
    results = [
        {"source": row.source, **finding_json(found, opinion), **origin_json(each.copy)}
        for (row, found, opinion), each in zip(checked, checks, strict=True)
    ]
    if output:
        if output.suffix.lower() in _JSON_SUFFIXES:
            beside = zip(results, table.other_cells(), strict=True)
            content = _json_lines(
                {**result, "cells": own} if own else result for result, own in beside
            ).encode()
        else:
            content = write_table(output.suffix, results_table(table, checks, opinions))
        write_atomically(output, content, overwrite=arguments.force)
    if arguments.json:
        put(_json_lines(results), end="")
    elif not output:
        for number, (row, finding, opinion) in enumerate(checked, 1):
            remarks = finding_summary(finding, opinion)
            if (copy := checks[number - 1].copy) and copy.origin not in (Origin.DOWNLOADED, Origin.SUPPLIED):
                remarks += f" Read in {copy_label(copy)}."
            support = support_of(finding, opinion)
            state = support if row.claim and support.is_doubted else finding.verdict
            put(f"{number:>4}  {state:<9}  {shorten(row.source, 100)}\n      {remarks}")
    if any(finding.reason is Reason.NOT_CAPTURED for finding in findings):
        note("Addresses were not downloaded. Add --capture to check those too.")
    from_web = [
        (row.source, each.finding.reason)
        for row, each in zip(rows, checks, strict=True)
        if each.copy is None or each.copy.final_url
    ]
    for hint in dict.fromkeys(page_hints(from_web, research.settings.current, research.consent)):
        note(hint)
    verdicts = Counter(finding.verdict for finding in findings)
    counts = [f"{count:,} {verdict}" for verdict, count in verdicts.items()]
    doubted = {
        row.claim for row, found, opinion in checked if row.claim and support_of(found, opinion).is_doubted
    }
    if doubted:
        counts.append(counted(len(doubted), "claim doubted", "claims doubted"))
    if reading:
        if reading.failure:
            note(f"Some claims have no second opinion. {reading.failure}")
        counts.append(f"second opinions cost {reading.cost}")
    note(" · ".join(counts))
    return True


def _json_lines(records: Iterable[Json]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)
