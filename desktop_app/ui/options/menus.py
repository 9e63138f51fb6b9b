"""The composer's two menus, for the options that change most often."""

from collections.abc import Callable
from functools import partial

from msgspec import structs
from PySide6.QtWidgets import QMenu

from desktop_app.claude.catalog import Catalog
from desktop_app.model.options import Options, Profile
from desktop_app.ui.options.form import READ_PAGES, effort_choices, model_choices
from desktop_app.ui.widgets.menus import add_item

Choose = Callable[[Options], object]


def fill_model_menu(menu: QMenu, catalog: Catalog, options: Options, choose: Choose) -> None:
    efforts = menu.addMenu("Effort")
    for name, level in effort_choices(catalog, options.model):
        add_item(
            efforts,
            name,
            partial(choose, structs.replace(options, effort=level)),
            checked=level == options.effort,
        )
    menu.addSeparator()
    for name, model in model_choices(catalog, options.model):
        effort = options.effort if options.effort in catalog.info(model).efforts else None
        changed = structs.replace(options, model=model, effort=effort)
        add_item(menu, name, partial(choose, changed), checked=model == options.model)


def fill_sources_menu(menu: QMenu, profiles: dict[str, Profile], options: Options, choose: Choose) -> None:
    toggled = structs.replace(options, search=not options.search)
    add_item(menu, "Search the web", partial(choose, toggled), checked=options.search)
    toggled = structs.replace(options, read_pages=not options.read_pages)
    searching = [add_item(menu, READ_PAGES, partial(choose, toggled), checked=options.read_pages)]
    menu.addSeparator()
    unrestricted = structs.replace(options, allowed_sites=(), blocked_sites=())
    if options.profile:
        unrestricted = Profile(name="").applied_to(options)
    searching.append(
        add_item(menu, "Any site", partial(choose, unrestricted), checked=options == unrestricted)
    )
    for name, profile in profiles.items():
        searching.append(
            add_item(
                menu, name, partial(choose, profile.applied_to(options)), checked=name == options.profile
            )
        )
    for item in searching:
        item.setEnabled(options.search)
    menu.addSeparator()
