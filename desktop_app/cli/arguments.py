"""The commands and their options. Each names the module that runs it, which is loaded only then."""

from argparse import ArgumentParser, BooleanOptionalAction, _SubParsersAction
from datetime import date
from pathlib import Path

from desktop_app import __version__
from desktop_app.model.options import EFFORTS, SearchMode


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="quotetrail",
        description="Research with Claude, and keep the proof. With no command, the window opens.",
        epilog="Exit status: 0 done, 1 failed or incomplete, 2 wrong usage.",
    )
    parser.add_argument("--version", action="version", version=f"Quotetrail {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, run: str, purpose: str, *, reads_library: bool = True) -> ArgumentParser:
        made = commands.add_parser(name, help=purpose, description=purpose)
        made.set_defaults(run=run, reads_library=reads_library, demo=False, capture=None, over_limit=False)
        made.set_defaults(opinion=None, browser=None)
        return made

    command("demo", "", "Open the window on prepared answers, with no key and no network")

    key = command(
        "key", "key:manage", "Store, show or remove the API key in the system keyring", reads_library=False
    )
    key.add_argument("action", choices=("set", "status", "delete"))

    ask = command("ask", "ask:ask", "Stream an answer and save it")
    ask.add_argument("question", nargs="?", help="optional with --demo; - reads standard input")
    ask.add_argument("--continue", dest="conversation", metavar="ID", help="follow up in this conversation")
    _add_project(ask)
    ask.add_argument("--sources", action="store_true", help="answer from the project's saved sources")
    _add_asking_options(ask)

    fix = command("fix", "fix:fix", "Have Claude correct the doubted, rejected and unsourced claims")
    fix.add_argument("id", nargs="?", help="a conversation's id; not needed with --demo")
    _add_project(fix)
    _add_asking_options(fix)

    again = command("again", "again:again", "Ask a saved question afresh, and report what changed")
    again.add_argument("id", nargs="?", help="a conversation's id; not needed with --demo")
    again.add_argument("--turn", type=int, default=1, metavar="N", help="which question, counted from 1")
    _add_asking_options(again)

    _add_batch_options(command("batch", "batch:batch", "Ask one question for each row of a table"))

    _add_research_options(command("research", "research:research", "Research a brief, and write a memo"))

    memo = command("memo", "", "Make a memo, add answers to it, or have Claude draft it")
    _add_memo_actions(memo)

    _add_audit_options(command("audit", "audit:audit", "Read someone's report into a memo, and check it"))

    _add_watch_actions(command("watch", "", "Ask a question or a table again each day, week or month"))

    listing = command("list", "saved:list_saved", "List or search conversations and memos, newest first")
    listing.add_argument("words", nargs="*")
    listing.add_argument("--project", metavar="NAME", help="only what is in this project")
    listing.add_argument("--kind", choices=("conversation", "table", "memo", "source"))
    listing.add_argument("--since", type=day, metavar="YYYY-MM-DD", help="changed on this day or later")
    listing.add_argument("--until", type=day, metavar="YYYY-MM-DD", help="changed on this day or earlier")
    _add_json(listing)

    show = command("show", "saved:show", "Print a conversation or a memo")
    show.add_argument("id")
    _add_json(show)

    command("delete", "saved:delete", "Delete a conversation or a memo for good").add_argument("id")

    check = command(
        "check", "check:check", "Look for each quote of a table in its source", reads_library=False
    )
    check.add_argument("file", type=Path, help="CSV, XLSX or JSON Lines: source, quote, [claim], [question]")
    _add_checking(check)
    _add_output(check, ".xlsx, .csv or .jsonl")
    _add_json(check)

    export = command("export", "share:export", "Write a conversation or a memo to a file, with its sources")
    export.add_argument("id", help="a conversation's or a memo's id, or a project's name")
    _add_output(export, ".md, .docx, .html, .pdf, .xlsx, .csv, .ris, .json or .zip", required=True)
    export.add_argument("--turn", type=int, metavar="N", help="only this answer, counted from 1")
    export.add_argument("--with-notes", action="store_true", help="include your private notes")
    export.add_argument("--with-clippings", action="store_true", help="show each passage as it looked")
    export.add_argument("--with-attachments", action="store_true", help="include your attached files")
    export.add_argument("--with-branches", action="store_true", help="in a bundle, include edited questions")
    _add_document_options(export)

    command("import", "share:import_file", "Read a bundle and print its id").add_argument("file", type=Path)
    return parser


def _add_document_options(command: ArgumentParser) -> None:
    add, add_template = command.add_argument, command.add_mutually_exclusive_group().add_argument
    add("--evidence", action=BooleanOptionalAction, help="end with each claim's quotes and checks, or not")
    add("--comments", action=BooleanOptionalAction, help="in Word, comment on each doubted claim, or not")
    add_template("--template", metavar="FILE", help="a .docx or .dotx with the styles, header and footer")
    add_template(
        "--no-template", dest="template", action="store_const", const="", help="ignore the one in Settings"
    )


def _add_memo_actions(memo: ArgumentParser) -> None:
    actions = memo.add_subparsers(title="actions", metavar="ACTION", required=True)
    new = _action(actions, "new", "memo:new", "Make a memo and print its id")
    new.add_argument("title")
    _add_project(new)
    _add_json(new)

    add = _action(
        actions, "add", "memo:add", "Add a conversation's answers, without narration and rejected claims"
    )
    add.add_argument("memo", help="a memo's id")
    add.add_argument("id", help="a conversation's id")
    add.add_argument("--turn", type=int, metavar="N", help="only this answer, counted from 1")
    _add_json(add)

    draft = _action(actions, "draft", "memo:draft", "Have Claude write the memo from its project's evidence")
    draft.add_argument("memo", help="a memo's id")
    draft.add_argument("instruction", nargs="?", default="")
    draft.add_argument("--section", metavar="HEADING", help="write only what stands under this heading")
    draft.add_argument("--model", metavar="M")
    draft.add_argument("--effort", choices=EFFORTS)
    _add_checking(draft)
    _add_json(draft)


def _add_audit_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("file", nargs="?", type=Path, help="Word, PDF, Markdown or HTML; - reads standard input")
    _add_checking(command)
    add("--demo", action="store_true", help="use a flawed report and a throwaway library")
    _add_project(command)
    _add_output(command, "any format that export writes")
    _add_document_options(command)
    _add_json(command)


def _add_watch_actions(watch: ArgumentParser) -> None:
    actions = watch.add_subparsers(title="actions", metavar="ACTION", required=True)
    add = _action(actions, "add", "watch:add", "Watch a conversation's question or a table")
    add.add_argument("id")
    add.add_argument("--every", choices=("day", "week", "month"), required=True)
    add.add_argument("--max-cost", type=float, metavar="USD", required=True, help="the cap for each run")
    add.add_argument("--turn", type=int, metavar="N", help="which question, counted from 1")
    _add_json(_action(actions, "list", "watch:list_watches", "List the watches"))
    _action(actions, "remove", "watch:remove", "Stop watching").add_argument("id")
    run = _action(actions, "run", "watch:run", "Do what is due, and print what changed")
    run.add_argument("id", nargs="?", help="run this watch now, due or not")
    _add_checking(run, may_pass_limit=False)
    _add_json(run)


def _action(
    actions: "_SubParsersAction[ArgumentParser]", name: str, run: str, purpose: str
) -> ArgumentParser:
    made = actions.add_parser(name, help=purpose, description=purpose)
    made.set_defaults(run=run)
    return made


def _add_batch_options(command: ArgumentParser) -> None:
    add_subject, add = command.add_mutually_exclusive_group().add_argument, command.add_argument
    add_subject("file", nargs="?", type=Path, help="CSV, XLSX, or a list whose first line is its name")
    add_subject("--resume", metavar="ID", help="go on with a batch, or collect its queued rows")
    add_subject("--again", metavar="ID", help="ask a batch afresh, and report what changed")
    add_subject("--show", metavar="ID", help="print or export a batch, and ask nothing")
    add_subject("--cancel", metavar="ID", help="stop a batch, wherever it is running")
    add_subject("--delete", metavar="ID", help="delete a batch and its conversations for good")
    add_subject("--list", action="store_true", help="list the saved batches")
    add("--question", metavar="TEMPLATE", help="such as 'Who audits {Company}?'")
    add("--max-cost", type=float, metavar="USD", help="hold back rows that would probably pass this in all")
    add(
        "--column",
        action="append",
        metavar="NAME[:TYPE[:INSTRUCTION]]",
        help="a fact for each row (repeatable): text, number, money, date or yes-no. With --resume, adds it",
    )
    add("--add-rows", type=Path, metavar="FILE", help="with --resume: ask the rows that the batch lacks")
    add("--cell", metavar="ROW:COLUMN", help="with --resume: ask for this cell again")
    add("--correct", metavar="TEXT", help="with --show and --cell: put this in the cell; '' takes it back")
    add("--memo", metavar="MEMO", help="add the table to this memo")
    add("--queued", action=BooleanOptionalAction, help="tokens at half price, answered within a day")
    add("--retry-failed", action="store_true", help="with --resume: also ask the rows that failed")
    add("--dry-run", action="store_true", help="print the questions, one a line, and ask nothing")
    _add_output(command, ".xlsx or .csv")
    _add_project(command)
    _add_asking_options(command)


def _add_research_options(command: ArgumentParser) -> None:
    add_subject, add = command.add_mutually_exclusive_group().add_argument, command.add_argument
    add_subject("brief", nargs="?", help="optional with --demo; - reads standard input")
    add_subject("--resume", metavar="ID", help="go on with a run, and ask nothing twice")
    add_subject("--write-now", metavar="ID", help="stop its sections, and write from what there is")
    add_subject("--show", metavar="ID", help="print a run's report or plan, and ask nothing")
    add_subject("--cancel", metavar="ID", help="stop a run, wherever it is running")
    add_subject("--delete", metavar="ID", help="delete a run for good, and its report unless you edited it")
    add_subject("--list", action="store_true", help="list the saved runs")
    add("--max-cost", type=float, metavar="USD", help="the cap for the plan, the sections and the report")
    add("--plan", type=Path, metavar="FILE", help="the sections, one a line; otherwise Claude plans them")
    add("--plan-only", action="store_true", help="print the plan, and research nothing yet")
    _add_project(command)
    _add_asking_options(command)


def _add_project(command: ArgumentParser) -> None:
    command.add_argument(
        "--project", metavar="NAME", help="file it in this project, which is made if need be"
    )


def _add_checking(command: ArgumentParser, *, may_pass_limit: bool = True) -> None:
    for option, purpose in (
        ("--capture", "download the cited pages to check the quotes"),
        (
            "--browser",
            "let your browser load pages, running their scripts and contacting their third parties",
        ),
        ("--opinion", "send the claims to a small model for a second opinion"),
    ):
        command.add_argument(option, action=BooleanOptionalAction, help=f"{purpose}, or not")
    if may_pass_limit:
        command.add_argument("--over-limit", action="store_true", help="go on even past the monthly limit")


def day(typed: str) -> date:
    """Read a date. argparse names this function in its complaint about a wrong one."""
    return date.fromisoformat(typed)


def _add_json(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print JSON")


def _add_output(command: ArgumentParser, kinds: str, *, required: bool = False) -> None:
    command.add_argument("-o", "--output", type=Path, metavar="FILE", required=required, help=kinds)
    command.add_argument("--force", action="store_true", help="replace the file if it exists")


def _add_asking_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--model", metavar="M")
    add("--effort", choices=EFFORTS)
    add("--search", action=BooleanOptionalAction, help="let Claude search the web, or not")
    add("--max-searches", type=int, metavar="N")
    add("--allow", action="append", metavar="SITE", help="search only these sites (repeatable)")
    add("--block", action="append", metavar="SITE", help="never search these sites (repeatable)")
    add("--country", metavar="CC", help="search as if from this country")
    add("--profile", metavar="NAME", help="a source profile")
    add("--read-pages", action=BooleanOptionalAction, help="let Claude read whole pages")
    add("--search-mode", choices=[mode.value for mode in SearchMode])
    add("--attach", action="append", type=Path, metavar="FILE", help="turns search off, unless --search")
    _add_checking(command)
    add("--demo", action="store_true", help="use prepared answers and a throwaway library")
    _add_json(command)
