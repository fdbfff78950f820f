"""Decides which runs the chosen cells need, makes them, and judges the cells."""

import shutil
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .routes import CONTROL, ORIGINAL, Trip
from .runs import Run, run
from .scenario import Scenario
from .sources import has_part
from .verdicts import Cell, Verdict, judge

Choice = Sequence[tuple[Scenario, Trip]]


@dataclass(frozen=True)
class Outcome:
    cells: list[Cell]
    originals: dict[str, Run]
    """By source."""
    faults: list[str]
    """Originals and controls that did not do as intended, so that their cells prove nothing."""


def _original(source: str) -> Trip:
    return Trip(source, ORIGINAL, source)


def _control(client: str) -> Trip:
    return Trip(client, CONTROL, client)


def is_cell(scenario: Scenario, trip: Trip) -> bool:
    return (
        all(has_part(trip.source, part) for part in scenario.parts)
        and trip.source not in scenario.not_from
        and not _original(trip.source).lookup(scenario.cannot_run)
        and (not scenario.only_in or any(place in scenario.only_in for place in trip.places))
    )


def _needs(choice: Choice) -> dict[Trip, list[Scenario]]:
    needs: dict[Trip, list[Scenario]] = {}
    for scenario, trip in choice:
        if trip.lookup(scenario.cannot_run):
            continue
        controls = [_control(trip.client)] if scenario.control else []
        for needed in (_original(trip.source), *controls, trip):
            if scenario not in needs.setdefault(needed, []):
                needs[needed].append(scenario)
    return needs


def _faults(trip: Trip, scenarios: Sequence[Scenario], done: Run) -> list[str]:
    if done.error:
        return [f"{trip}: {done.error}"]
    faults = []
    for scenario in scenarios:
        effect = done.effects[scenario.name]
        if effect not in (scenario.intended if trip.route == ORIGINAL else [scenario.control]):
            faults.append(f'{trip} {scenario.name}: "{effect}" was not intended')
    return faults


def carry_out(choice: Choice, work: Path, cache: Path, jobs: int) -> Outcome:
    needs = _needs(choice)

    def make(trip: Trip) -> Run:
        start = time.monotonic()
        shutil.rmtree(work / str(trip), ignore_errors=True)
        done = run(trip, needs[trip], work / str(trip), cache)
        print(f"{time.monotonic() - start:4.0f} s  {trip} {done.error or ''}", file=sys.stderr)
        return done

    with ThreadPoolExecutor(jobs) as pool:
        runs = dict(zip(needs, pool.map(make, needs), strict=True))

    outcome = Outcome([], {}, [])
    for trip, done in runs.items():
        if trip.route == ORIGINAL:
            outcome.originals[trip.source] = done
        if trip.route in (ORIGINAL, CONTROL):
            outcome.faults.extend(_faults(trip, needs[trip], done))
    for scenario, trip in choice:
        if reason := trip.lookup(scenario.cannot_run):
            outcome.cells.append(Cell(scenario, trip, Verdict.NOT_RUN, reason))
        elif original := outcome.originals[trip.source].effects.get(scenario.name):
            outcome.cells.append(judge(scenario, trip, original, runs[trip]))
    return outcome
