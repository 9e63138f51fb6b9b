"""The pages of Settings. Each gives its changes by the names of the fields in `Settings`."""

import os
import re

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSpinBox, QWidget

from desktop_app.model.errors import InvalidInput
from desktop_app.model.sites import tidy_contact, tidy_hosts, tidy_sites
from desktop_app.system.settings import (
    DEFAULT_ENDPOINT,
    Capture,
    Settings,
    read_deployments,
    tidy_endpoint,
    tidy_proxy,
)
from desktop_app.ui.options.form import OptionsForm
from desktop_app.ui.theme import appearance
from desktop_app.ui.widgets.basic import column, frame, label
from desktop_app.ui.widgets.forms import Choice, Form, line, lines
from desktop_app.ui.window_state import LEAST_ZOOM, MOST_ZOOM

Changes = dict[str, object]


class GeneralPage(Form):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        theme, zoom = appearance()
        self._theme = Choice((("As the system", "system"), ("Light", "light"), ("Dark", "dark")), theme)
        self._zoom = QSpinBox(
            minimum=round(LEAST_ZOOM * 100), maximum=round(MOST_ZOOM * 100), singleStep=10, suffix="%"
        )
        self._zoom.setValue(round(zoom * 100))
        self._limit = QDoubleSpinBox(maximum=1_000_000, prefix="$", singleStep=5)
        self._limit.setSpecialValueText("No limit")
        self._limit.setValue(settings.monthly_limit or 0)
        self.add("Theme", self._theme)
        self.add("Text size", self._zoom)
        self.add(
            "Monthly limit", self._limit, "Quotetrail asks before a question that is likely to go over it."
        )

    def changes(self) -> Changes:
        return {"monthly_limit": self._limit.value() or None}

    def appearance(self) -> tuple[str, float]:
        return self._theme.value, self._zoom.value() / 100


class QuestionsPage(OptionsForm):
    def changes(self) -> Changes:
        return {"defaults": self.read()}


class CitedPagesPage(Form):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        choices = (("Ask me", Capture.ASK), ("Always", Capture.ALWAYS), ("Never", Capture.NEVER))
        self._capture = Choice(choices, settings.capture)
        self._opinions = QCheckBox("Have a small model read each answer's claims")
        self._opinions.setChecked(settings.opinions)
        self._contact = line(settings.contact, "you@example.com")
        self._never = lines(", ".join(settings.never_contact), "example.com")
        self._trusted = lines(", ".join(settings.trusted_hosts), "wiki.corp.example")
        self.add(
            "Download pages",
            self._capture,
            "Quotes can only be checked in a downloaded page. The site sees your network address, "
            "as when you visit it. A project or a conversation can have its own choice.",
        )
        self.add(
            "Second opinion",
            self._opinions,
            "It sends the claims and passages of downloaded pages to Claude, for an estimated 1 to 2% of "
            "the answer's cost. Passages of your own copies go only when you ask.",
        )
        self.add(
            "Contact address",
            self._contact,
            "Optional. It is sent to each site that we download from. Wikipedia and sec.gov ask for one.",
        )
        self.add("Never contact", self._never, "These sites and their subdomains are never downloaded from.")
        self.add(
            "Trusted hosts",
            self._trusted,
            "Hosts on a private network are refused unless they are listed here.",
        )

    def changes(self) -> Changes:
        return {
            "capture": self._capture.value,
            "opinions": self._opinions.isChecked(),
            "contact": tidy_contact(self._contact.text()),
            "never_contact": tidy_sites(self._never.toPlainText(), paths=False),
            "trusted_hosts": tidy_hosts(self._trusted.toPlainText()),
        }


class ConnectionPage(Form):
    def __init__(self, settings: Settings, key_form: QWidget) -> None:
        super().__init__()
        self._endpoint = line(settings.endpoint, DEFAULT_ENDPOINT)
        self._workspace = line(settings.workspace_id, "wrkspc_…")
        self._proxy = line(settings.proxy, "http://proxy.example:8080")
        deployments = ", ".join(f"{name} = {model}" for name, model in settings.deployments.items())
        self._deployments = line(deployments, "analysts = claude-sonnet-5-6")
        overridden = ""
        if os.environ.get("ANTHROPIC_BASE_URL"):
            overridden = " ANTHROPIC_BASE_URL is set, and is used instead."
        self.add(
            "Endpoint",
            self._endpoint,
            f"For a gateway, Foundry or AWS. Each endpoint has its own key.{overridden}",
        )
        self.add("Workspace id", self._workspace, "For AWS, or a key that spans several workspaces.")
        self.add("Deployments", self._deployments, "For Foundry: the model of each, which gives its prices.")
        self.add("Proxy", self._proxy, "Leave it empty to use the system's.")
        # A key must not be tested against, or stored for, an endpoint that is about to change.
        wait = label("Save these changes first, then add the key.", "warning")
        self.addRow(frame("card", column(key_form, wait, margin=14)))
        wait.hide()
        for field in (self._endpoint, self._workspace, self._proxy):
            field.textEdited.connect(wait.show)
            field.textEdited.connect(lambda: key_form.setEnabled(False))

    def changes(self) -> Changes:
        workspace = self._workspace.text().strip()
        if not re.fullmatch(r"[\w-]*", workspace, re.ASCII):
            raise InvalidInput("A workspace id looks like wrkspc_01ABC. Copy it from the Claude Console.")
        return {
            "endpoint": tidy_endpoint(self._endpoint.text()),
            "workspace_id": workspace,
            "proxy": tidy_proxy(self._proxy.text()),
            "deployments": read_deployments(self._deployments.text()),
        }
