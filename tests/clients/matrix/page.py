"""Writes the whole matrix as a page of the docs."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness import CLIENTS

from .plan import Outcome
from .routes import ROUTES
from .scenario import Scenario
from .scenarios import SCENARIOS
from .sources import SOURCES
from .verdicts import Cell, Verdict, equal_share

TEMPLATE = Path(__file__).with_name("page.md")
PAGE = Path(__file__).parents[3] / "docs/behaviour.md"
TITLES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "copilot": "Copilot CLI",
    "gemini": "Gemini CLI",
    "vscode": "VS Code",
    "cursor": "Cursor",
}
PACKAGES = {
    "claude": "node_modules/@anthropic-ai/claude-code",
    "codex": "node_modules/@openai/codex",
    "copilot": "node_modules/@github/copilot",
    "gemini": "node_modules/@google/gemini-cli",
    "vscode": "vscode/node_modules/code-server/lib/vscode",
    "cursor": "cursor/node_modules/@cursor/sdk",
}
MARKS = {Verdict.NAMED: "D", Verdict.NO_MECHANISM: "M", Verdict.NOT_RUN: "N", Verdict.FAILURE: "F"}


def write_page(outcome: Outcome) -> None:
    cells = outcome.cells
    equal, possible = equal_share(cells)
    text = TEMPLATE.read_text().format(
        equal=f"{equal:,}",
        possible=f"{possible:,}",
        share=f"{equal / possible:.1%}",
        totals=_totals(cells),
        matrix=_matrix(outcome),
        differences=_reasons(cells, Verdict.FAILURE, Verdict.NAMED),
        no_mechanism=_reasons(cells, Verdict.NO_MECHANISM),
        not_run=_reasons(cells, Verdict.NOT_RUN),
        routes=_table(["Route", "Command"], ([f"`{r}`", how] for r, how in ROUTES.items())),
        **{client: _version(client) for client in CLIENTS},
    )
    PAGE.write_text(text)


def _version(client: str) -> str:
    manifest = Path(os.environ["CLIENTS_DIR"], PACKAGES[client], "package.json")
    return str(json.loads(manifest.read_text())["version"])


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _totals(cells: Sequence[Cell]) -> str:
    counts = Counter((cell.verdict, cell.trip.route) for cell in cells)
    rows = []
    for verdict in Verdict:
        by_route = [counts[verdict, route] for route in ROUTES]
        numbers = [f"{number:,}" for number in (*by_route, sum(by_route))]
        rows.append([verdict.value.capitalize(), MARKS.get(verdict, ""), *numbers])
    return _table(["Cells", "Mark", *(f"`{route}`" for route in ROUTES), "All"], rows)


def _matrix(outcome: Outcome) -> str:
    rows = []
    for scenario in SCENARIOS:
        cells = [cell for cell in outcome.cells if cell.scenario is scenario]
        tallies = [_tally(c for c in cells if c.trip.client == client) for client in CLIENTS]
        rows.append([f"`{scenario.name}`", scenario.about, _effects(scenario, outcome), *tallies])
    return _table(["Scenario", "What happens", "In the source's client", *TITLES.values()], rows)


def _effects(scenario: Scenario, outcome: Outcome) -> str:
    sources: dict[str, list[str]] = {}
    for source in SOURCES:
        if any(c.scenario is scenario and c.trip.source == source for c in outcome.cells):
            effect = outcome.originals[source].effects[scenario.name]
            sources.setdefault(effect, []).append(source)
    return "; ".join(f"{effect} ({_some(names, SOURCES)})" for effect, names in sources.items())


def _tally(cells: Iterable[Cell]) -> str:
    counts = Counter(cell.verdict for cell in cells)
    equal = [str(counts[Verdict.EQUAL])] if counts[Verdict.EQUAL] else []
    return ", ".join(equal + [f"{counts[v]}{mark}" for v, mark in MARKS.items() if counts[v]])


def _some(names: Iterable[str], of: Iterable[str] = ()) -> str:
    unique = list(dict.fromkeys(names))
    return "all" if set(unique) == set(of) else ", ".join(unique)


def _reasons(cells: Sequence[Cell], *verdicts: Verdict) -> str:
    groups: dict[tuple[str, str], list[Cell]] = {}
    for cell in cells:
        if cell.verdict in verdicts:
            groups.setdefault((MARKS[cell.verdict], cell.note), []).append(cell)
    rows = [
        [
            f"{len(group)}{mark}",
            _some(cell.scenario.name for cell in group),
            _some(TITLES[cell.trip.client] for cell in group),
            _some((cell.trip.route for cell in group), ROUTES),
            note.replace("|", r"\|"),
        ]
        for (mark, note), group in sorted(groups.items())
    ]
    return _table(["Cells", "Scenarios", "Clients", "Routes", "Why"], rows) if rows else "None."
