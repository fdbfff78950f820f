"""Run each scenario in the client that it was written for, then converted in the others.

Exits with 1 if a cell fails, or if under 95% of the cells with a mechanism are equal.
A run of every cell rewrites docs/behaviour.md.
"""

import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path

from harness import CLIENTS
from probes.remote import remote_server

from .page import write_page
from .plan import Choice, Outcome, carry_out, is_cell
from .routes import ROUTES, TRIPS, Trip
from .scenarios import SCENARIOS
from .sources import SOURCES
from .verdicts import GOAL, Verdict, equal_share


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="behaviour", description=__doc__)

    def add_filter(option: str, known: Collection[str]) -> None:
        def names(text: str) -> list[str]:
            if unknown := set(text.split(",")) - set(known):
                raise argparse.ArgumentTypeError(f"unknown: {', '.join(sorted(unknown))}")
            return text.split(",")

        parser.add_argument(
            option, type=names, default=list(known), metavar="NAME,..", help=", ".join(known)
        )

    add_filter("--sources", SOURCES)
    add_filter("--routes", ROUTES)
    add_filter("--clients", CLIENTS)
    add_filter("--scenarios", [scenario.name for scenario in SCENARIOS])
    parser.add_argument("--ci", action="store_true", help="every scenario, on a sample of trips")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep each run's files and chats")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="reuse runs of the same files")
    parser.add_argument("--jobs", type=int, default=4, help="clients at a time (4)")
    return parser.parse_args()


def is_in_sample(trip: Trip) -> bool:
    """Each source reaches each other client once, by a route on which its hooks run."""
    if trip.client == "cursor":
        return trip.route == "project" or trip.source == "claude"
    if trip.source == "claude":
        return trip.route == "export"
    routes = [t.route for t in TRIPS if (t.source, t.client) == (trip.source, trip.client)]
    turn = SOURCES.index(trip.source) + SOURCES.index(trip.client)
    return trip.source != trip.client and trip.route == routes[turn % len(routes)]


def choose(args: argparse.Namespace) -> Choice:
    trips = [
        trip
        for trip in TRIPS
        if trip.source in args.sources and trip.route in args.routes and trip.client in args.clients
        if is_in_sample(trip) or not args.ci
    ]
    scenarios = [scenario for scenario in SCENARIOS if scenario.name in args.scenarios]
    return [(s, trip) for trip in trips for s in scenarios if is_cell(s, trip)]


def summarise(outcome: Outcome) -> bool:
    """Print what is not equal, and say whether the matrix passes."""
    for verdict in (Verdict.NAMED, Verdict.FAILURE):
        trips = defaultdict(list)
        for cell in outcome.cells:
            if cell.verdict is verdict:
                trips[cell.scenario.name, cell.note].append(str(cell.trip))
        for (scenario, note), names in sorted(trips.items()):
            print(f"{verdict.name} {scenario}: {note}\n    {' '.join(names)}")
    for fault in outcome.faults:
        print(f"FAULT {fault}")
    counts = Counter(cell.verdict for cell in outcome.cells)
    for verdict in Verdict:
        print(f"{counts[verdict]:5} {verdict.value}")
    equal, possible = equal_share(outcome.cells)
    print(f"{equal} of {possible} cells with a mechanism are equal.")
    return not outcome.faults and not counts[Verdict.FAILURE] and 0 < GOAL * possible <= equal


def main() -> None:
    args = parse_arguments()
    choice = choose(args)
    if not choice:
        sys.exit("behaviour: no cell matches")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, remote_server():
        cache = args.cache or Path(scratch, "cache")
        cache.mkdir(parents=True, exist_ok=True)
        outcome = carry_out(choice, (args.keep or Path(scratch)).resolve(), cache, args.jobs)
    is_whole = len(choice) == sum(is_cell(s, trip) for s in SCENARIOS for trip in TRIPS)
    if is_whole and not outcome.faults:
        write_page(outcome)
    sys.exit(0 if summarise(outcome) else 1)


main()
