"""The fields for a question's options, which Settings and source profiles use too."""

from msgspec import structs
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox

from desktop_app.claude.catalog import Catalog
from desktop_app.model.catalog import model_name, undated
from desktop_app.model.errors import InvalidInput
from desktop_app.model.options import MOST_SEARCHES, Options, Profile, SearchMode
from desktop_app.model.sites import tidy_location, tidy_sites
from desktop_app.text.plain import printable
from desktop_app.ui.widgets.basic import column, row
from desktop_app.ui.widgets.forms import Choice, Form, line, lines

READ_PAGES = "Let Claude read whole pages"
_MODES = (
    ("Direct, with citations", SearchMode.DIRECT),
    ("Dynamic filtering (usually gives no citations)", SearchMode.FILTERED),
    ("Basic, for gateways that know no other", SearchMode.BASIC),
)
_RULES = (("Any site", "any"), ("Only these sites", "allowed"), ("All but these sites", "blocked"))


class SourceFields:
    """What a profile holds."""

    def __init__(self, form: Form) -> None:
        self._rule = Choice(_RULES, "any")
        self._sites = lines(example="sec.gov, europa.eu/eurostat")
        self._most = QSpinBox(minimum=1, maximum=MOST_SEARCHES)
        self._country, self._region = (
            line("", "Country: US", name="Country"),
            line("", "Region", name="Region"),
        )
        self._city, self._zone = (
            line("", "City", name="City"),
            line("", "Time zone: Europe/Berlin", name="Time zone"),
        )
        self._instructions = lines(example="Such as: give all amounts in euros")
        self._rule.setAccessibleName("Which sites")
        self._sites.setAccessibleName("Sites")
        self._rule.currentIndexChanged.connect(lambda index: self._sites.setEnabled(index > 0))
        form.add("Sites", column(self._rule, self._sites, spacing=6))
        form.add(
            "Most searches",
            self._most,
            "For each question. A search costs $0.01, and its results cost tokens.",
        )
        form.add("Location", column(row(self._country, self._region), row(self._city, self._zone), spacing=6))
        form.add("Instructions", self._instructions)

    def show(self, chosen: Options | Profile) -> None:
        if chosen.allowed_sites:
            self._rule.choose("allowed")
        else:
            self._rule.choose("blocked" if chosen.blocked_sites else "any")
        self._sites.setPlainText(", ".join(chosen.allowed_sites or chosen.blocked_sites))
        self._sites.setEnabled(self._rule.value != "any")
        self._most.setValue(chosen.max_searches)
        for field, text in zip(self._place_fields(), structs.astuple(chosen.location), strict=True):
            field.setText(text)
        self._instructions.setPlainText(chosen.instructions)

    def read(self, name: str) -> Profile:
        rule = self._rule.value
        sites = () if rule == "any" else tidy_sites(self._sites.toPlainText())
        if rule != "any" and not sites:
            raise InvalidInput("List at least one site, or choose “Any site”.")
        return Profile(
            name=name,
            allowed_sites=sites if rule == "allowed" else (),
            blocked_sites=sites if rule == "blocked" else (),
            location=tidy_location(*(field.text() for field in self._place_fields())),
            max_searches=self._most.value(),
            instructions=printable(self._instructions.toPlainText()).strip(),
        )

    def _place_fields(self) -> tuple[QLineEdit, ...]:
        return self._country, self._region, self._city, self._zone


class OptionsForm(Form):
    def __init__(self, catalog: Catalog, profiles: dict[str, Profile], options: Options) -> None:
        super().__init__()
        self._profiles = profiles
        self._model = Choice(model_choices(catalog, options.model), options.model)
        self._effort = Choice(effort_choices(catalog, options.model), options.effort)
        self._search = QCheckBox("Search the web")
        self._search.setChecked(options.search)
        self._profile = Choice([("None", ""), *((name, name) for name in profiles)], options.profile)
        self._read_pages = QCheckBox(READ_PAGES)
        self._read_pages.setChecked(options.read_pages)
        self._mode = Choice(_MODES, options.search_mode)
        self.add("Model", self._model)
        self.add("Effort", self._effort)
        self.add("", self._search)
        self.add("Source profile", self._profile)
        self._sources = SourceFields(self)
        self.add(
            "",
            self._read_pages,
            "It costs more, and a hostile page could use it to send your words elsewhere.",
        )
        self.add("Search mode", self._mode)
        self._sources.show(options)
        self._model.activated.connect(
            lambda: self._effort.offer(effort_choices(catalog, self._model.value), self._effort.value)
        )
        self._profile.activated.connect(
            lambda: self._sources.show(profiles.get(self._profile.value, Options()))
        )

    def read(self) -> Options:
        sources = self._sources.read(self._profile.value)
        if sources != self._profiles.get(sources.name):  # Once edited, it is no longer that profile.
            sources = structs.replace(sources, name="")
        return sources.applied_to(
            Options(
                model=self._model.value,
                effort=self._effort.value,
                search=self._search.isChecked(),
                read_pages=self._read_pages.isChecked(),
                search_mode=self._mode.value,
            )
        )


def model_choices(catalog: Catalog, chosen: str) -> list[tuple[str, str]]:
    """List the models with their prices. `chosen` is there even if it is no longer offered."""
    offered = {undated(model.id): model.id for model in catalog.offered} | {undated(chosen): chosen}
    choices = []
    for model_id in offered.values():
        prices = catalog.info(model_id).prices
        cost = (
            f"${prices.input:g} in, ${prices.output:g} out per million tokens" if prices else "price unknown"
        )
        choices.append((f"{model_name(model_id)} · {cost}", model_id))
    return choices


def effort_choices(catalog: Catalog, model_id: str) -> list[tuple[str, str | None]]:
    levels = catalog.info(model_id).efforts
    return [
        ("The model's default", None),
        *(("Extra high" if each == "xhigh" else each.title(), each) for each in levels),
    ]
