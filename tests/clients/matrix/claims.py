"""What plugconv's report says about one component in one client."""

import re
from dataclasses import dataclass

from harness.loopback import Json

from .routes import Trip
from .scenario import Part
from .sources.documents import ALWAYS_RULE
from .sources.hooks import HOOKS

TITLES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "copilot": "Copilot",
    "gemini": "Gemini",
    "vscode": "VS Code",
    "cursor": "Cursor",
}
ABSENT_STATUSES = ("inactive", "held-back")
ABSENT_CODES = (
    "client-exception",
    "held-back",
    "not-delivered",
    "not-installed",
    "server-inactive",
)


@dataclass(frozen=True)
class Claim:
    text: str
    is_absence: bool = False
    """Whether it says that the component does nothing there."""


def claims(trip: Trip, report: Json, part: Part) -> list[Claim]:
    found = []
    if component := _component(trip, report, part):
        details = component.get("details", [])
        if component["status"] in ABSENT_STATUSES:
            found.append(Claim("; ".join([component["status"], *details]), is_absence=True))
        for detail in details:
            if _is_about_client(trip, detail):
                found.append(Claim(detail))
            elif detail.startswith("only in "):
                found.append(Claim(detail, is_absence=True))
    for finding in report["findings"]:
        if _is_about_part(trip, finding, part) and _is_about_client(trip, finding["message"]):
            is_absence = part.kind != "hook" and finding["code"] in ABSENT_CODES
            found.append(Claim(finding["message"], is_absence))
    return found


def _name(trip: Trip, part: Part) -> str:
    if part.kind == "hook":
        return HOOKS[trip.source][part.name].event
    return "GEMINI" if (trip.source, part) == ("gemini", ALWAYS_RULE) else part.name


def _component(trip: Trip, report: Json, part: Part) -> Json | None:
    """Hooks go by their event, and are listed in the source's order."""
    listing = report["clients"][trip.client] if trip.route == "migrate" else report
    name = _name(trip, part)
    same: list[Json] = [
        component
        for component in listing.get("components", [])
        if component["kind"] == part.kind and component["name"].split(".")[0] == name
    ]
    position = 0
    if part.kind == "hook":
        roles = [role for role, trigger in HOOKS[trip.source].items() if trigger.event == name]
        position = roles.index(part.name)
    return same[position] if position < len(same) else None


def _is_about_part(trip: Trip, finding: Json, part: Part) -> bool:
    if part.kind == "hook":  # one at a line is about one hook, whose details say the same
        return "line" not in finding and bool(re.search("(?i)hook|guard", finding["message"]))
    return bool(re.search(rf"(?i){part.kind}s? \"?{_name(trip, part)}\b", finding["message"]))


def _is_about_client(trip: Trip, text: str) -> bool:
    """A report on a standard package covers several clients, and names those that it means."""
    if trip.route not in ("import", "migrate"):
        return True
    named = [client for client, title in TITLES.items() if title in text]
    return not named or trip.client in named
