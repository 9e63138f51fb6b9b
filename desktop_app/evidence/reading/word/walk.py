"""Walks the parts of a Word file, and returns its paragraphs, tables and notes."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from desktop_app.evidence.reading.word.content import (
    Block,
    Note,
    TableCell,
    WordDocument,
    WordParagraph,
    WordRun,
    WordTable,
)
from desktop_app.evidence.reading.word.numbering import Numbering, numeral, whole_number
from desktop_app.evidence.reading.word.runs import RunReader, nearest
from desktop_app.evidence.reading.word.styles import Styles
from desktop_app.model.checks import Reason, Unreadable
from desktop_app.office.package import Package, is_on, value_at
from desktop_app.text.marks import unreadable

INSERTED_FILE = unreadable("an inserted file")
_NOTE_FORMS = {"footnote": "decimal", "endnote": "lowerRoman"}
_MOST_COLUMNS = 64  # Word's own limit is 63.


def read_word(package: Package) -> WordDocument:
    """Read the file that `open_package` opened."""
    root = package.tree(package.main)
    if root.tag != "document":
        raise Unreadable(Reason.UNREADABLE)
    return _Walk(package, root).document()


class _Walk:
    """Reads the blocks of one Word file, numbering its paragraphs and notes on the way."""

    def __init__(self, package: Package, root: Element) -> None:
        self._package, self._root = package, root
        self._styles = Styles(package.companion("styles"))
        self._numbering = Numbering(package.companion("numbering"))
        self._settings = package.companion("settings")
        self._sections = list(root.iter("sectPr"))
        self._marks: dict[str, str] = {}
        self._note_counts: Counter[str] = Counter()

    def document(self) -> WordDocument:
        blocks = self._blocks(self._root, self._reader(self._package.main))
        return WordDocument(blocks, self._notes(), self._margin("header"), self._margin("footer"))

    def _reader(self, part: str) -> RunReader:
        return RunReader(self._styles, self._package.relations(part), self._count_note)

    def _blocks(self, parent: Element, reader: RunReader) -> list[Block]:
        blocks: list[Block] = []
        carried: list[WordRun] = []
        for element in nearest(parent, "p", "tbl", "altChunk"):
            if element.tag == "p":
                settings = element.find("pPr")
                style = self._styles.of_paragraph(settings)
                runs, boxes = reader.read(element, style.look)
                carried += runs
                if not _runs_on(settings):
                    level, number = self._numbering.count(
                        style.list_id, style.list_level, value_at(settings, "pStyle")
                    )
                    if carried:
                        blocks.append(WordParagraph(carried, style.name, style.heading_level, level, number))
                    carried = []
                for box in boxes:
                    blocks += self._blocks(box, reader)
                continue
            if carried:
                blocks.append(WordParagraph(carried))
                carried = []
            if element.tag == "tbl":
                blocks.append(self._table(element, reader))
            else:
                blocks.append(WordParagraph([WordRun(INSERTED_FILE)]))
        return [*blocks, WordParagraph(carried)] if carried else blocks

    def _table(self, table: Element, reader: RunReader) -> WordTable:
        rows = []
        above: dict[int, TableCell] = {}
        for row in nearest(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            column = min(whole_number(value_at(row, "trPr", "gridBefore"), 0), _MOST_COLUMNS)
            cells = [TableCell([], column)] if column else []
            placed = {}
            for element in nearest(row, "tc"):
                width = min(whole_number(value_at(element, "tcPr", "gridSpan"), 1), _MOST_COLUMNS) or 1
                if _continues(element, "vMerge") and column in above:
                    placed[column] = above[column]
                    placed[column].rows += 1
                elif _continues(element, "hMerge") and cells:
                    cells[-1].columns += width
                else:
                    is_header = is_on(row.find("trPr/tblHeader"))
                    placed[column] = TableCell(self._blocks(element, reader), width, is_header=is_header)
                    cells.append(placed[column])
                column += width
            rows.append(cells)
            above = placed
        return WordTable(rows)

    def _count_note(self, reference: Element) -> str:
        kind = reference.tag.removesuffix("Reference")
        key = f"{kind} {reference.get('id')}"
        if key not in self._marks:
            if reference.get("customMarkFollows") in ("1", "true", "on"):
                self._marks[key] = ""  # The mark is typed, both in the text and in the note.
            else:
                number = whole_number(self._note_setting(kind, "numStart"), 1) + self._note_counts[kind]
                self._marks[key] = numeral(number, self._note_setting(kind, "numFmt") or _NOTE_FORMS[kind])
                self._note_counts[kind] += 1
        return key

    def _note_setting(self, kind: str, name: str) -> str:
        places = (*self._sections[:1], self._settings)
        return next(filter(None, (value_at(place, f"{kind}Pr", name) for place in places)), "")

    def _notes(self) -> dict[str, Note]:
        blocks = {}
        for kind in _NOTE_FORMS:
            if part := self._package.find(self._package.main, f"{kind}s"):
                reader = self._reader(part)
                for note in self._package.tree(part):
                    if (key := f"{kind} {note.get('id')}") in self._marks:
                        blocks[key] = self._blocks(note, reader)
        missing: list[Block] = [WordParagraph([WordRun(unreadable("this note"))])]
        return {key: Note(mark, blocks.get(key, missing)) for key, mark in self._marks.items()}

    def _margin(self, kind: str) -> list[Block]:
        """Return the headers or footers that some page shows."""
        relations = self._package.relations(self._package.main)
        blocks = []
        for part in dict.fromkeys(relations[each].target for each in self._in_use(kind) if each in relations):
            if self._package.has(part):
                blocks += self._blocks(self._package.tree(part), self._reader(part))
        return blocks

    def _in_use(self, kind: str) -> Iterator[str]:
        has_even = is_on(self._settings.find("evenAndOddHeaders"))
        for section in self._sections:
            shown = {"first": is_on(section.find("titlePg")), "even": has_even}
            for reference in section.iterfind(f"{kind}Reference"):
                if shown.get(reference.get("type", ""), True):
                    yield reference.get("id", "")


def _runs_on(settings: Element | None) -> bool:
    """Tell whether the end of the paragraph is deleted or hidden, so that it is one with the next."""
    end = None if settings is None else settings.find("rPr")
    if end is None:
        return False
    is_hidden = is_on(end.find("vanish")) and end.find("specVanish") is None
    return is_hidden or end.find("del") is not None or end.find("moveFrom") is not None


def _continues(cell: Element, merge: str) -> bool:
    setting = cell.find(f"tcPr/{merge}")
    return setting is not None and setting.get("val") != "restart"
