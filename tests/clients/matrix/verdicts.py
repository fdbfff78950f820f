"""Judges one cell: a scenario, on one trip, against the same scenario in the source's client."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from .claims import claims
from .limits import NO_MECHANISM, TOPICS
from .routes import Trip
from .runs import Run
from .scenario import MISSING, Scenario
from .scenarios.guards import LETS_THROUGH, STOPS

GOAL = 0.95


class Verdict(Enum):
    EQUAL = "equal"
    NAMED = "differs, and the report says so"
    NO_MECHANISM = "no mechanism, and the report says so"
    NOT_RUN = "cannot be run"
    FAILURE = "failure"


@dataclass(frozen=True)
class Cell:
    scenario: Scenario
    trip: Trip
    verdict: Verdict
    note: str = ""


def judge(scenario: Scenario, trip: Trip, original: str, run: Run) -> Cell:
    if run.error:
        return Cell(scenario, trip, Verdict.FAILURE, run.error)
    effect = run.effects[scenario.name]
    if effect == original:
        return Cell(scenario, trip, Verdict.EQUAL)

    difference = f'"{effect}" instead of "{original}"'
    said = [claim for part in scenario.parts for claim in claims(trip, run.report, part)]
    # A remark on a detail does not say that the whole component is missing.
    topic = None if effect == MISSING else TOPICS.get(scenario.name)
    naming = next((claim.text for claim in said if claim.names(topic)), None)
    if naming is None:
        return Cell(scenario, trip, Verdict.FAILURE, f"{difference}, and the report is silent")
    if reason := trip.lookup(NO_MECHANISM.get(scenario.name, {})):
        return Cell(scenario, trip, Verdict.NO_MECHANISM, reason)
    if (original, effect) == (STOPS, LETS_THROUGH):  # no report makes up for that
        return Cell(scenario, trip, Verdict.FAILURE, f"{difference}. The report: {naming}")
    return Cell(scenario, trip, Verdict.NAMED, f"{difference}. The report: {naming}")


def equal_share(cells: Iterable[Cell]) -> tuple[int, int]:
    """How many cells are equal, of those that were run in a target with the mechanism."""
    verdicts = [
        c.verdict for c in cells if c.verdict not in (Verdict.NO_MECHANISM, Verdict.NOT_RUN)
    ]
    return verdicts.count(Verdict.EQUAL), len(verdicts)
