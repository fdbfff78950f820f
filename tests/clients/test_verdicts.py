"""The matrix passes a difference only if the report names it. No client is involved."""

import pytest

from harness.loopback import Json
from matrix.routes import Trip
from matrix.runs import Run
from matrix.scenario import MISSING
from matrix.scenarios import SCENARIOS
from matrix.scenarios.guards import LETS_THROUGH, STOPS
from matrix.verdicts import Verdict, judge

BRIDGED = {"kind": "hook", "name": "PreToolUse", "status": "changed", "details": ["is bridged"]}
INACTIVE = {**BRIDGED, "status": "inactive"}
READ_GUARD = 5  # its place among the source's PreToolUse hooks


def verdict(name: str, trip: str, original: str, effect: str, *components: Json) -> Verdict:
    scenario = next(scenario for scenario in SCENARIOS if scenario.name == name)
    run = Run({name: effect}, {"components": components, "findings": []})
    return judge(scenario, Trip("claude", *trip.split()), original, run).verdict


@pytest.mark.parametrize(
    ("trip", "components", "expected"),
    [
        ("export codex", [*[BRIDGED] * READ_GUARD, INACTIVE], Verdict.NO_MECHANISM),
        ("export codex", [*[BRIDGED] * READ_GUARD, BRIDGED], Verdict.FAILURE),
        ("export codex", [*[INACTIVE] * READ_GUARD, BRIDGED], Verdict.FAILURE),
        ("export gemini", [*[BRIDGED] * READ_GUARD, INACTIVE], Verdict.FAILURE),
    ],
    ids=["named", "silent", "names other hooks", "the client could have stopped it"],
)
def test_a_guard_that_lets_through(trip: str, components: list[Json], expected: Verdict) -> None:
    assert verdict("read", trip, STOPS, LETS_THROUGH, *components) is expected


@pytest.mark.parametrize(
    ("effect", "detail", "expected"),
    [
        ("gets it", "starts through sh", Verdict.EQUAL),
        ("lacks it", "starts through sh", Verdict.FAILURE),
        ("lacks it", "may not get PROBE_API_KEY", Verdict.NAMED),
        ("lacks it", "may not get PROBE_API_KEY in Codex", Verdict.FAILURE),
        (MISSING, "may not get PROBE_API_KEY", Verdict.FAILURE),
        (MISSING, "only in Codex", Verdict.NAMED),
        ("lacks it", "only in Codex", Verdict.FAILURE),
    ],
)
def test_a_detail_must_be_about_this_matter_and_client(
    effect: str, detail: str, expected: Verdict
) -> None:
    server = {"kind": "server", "name": "variable", "status": "changed", "details": [detail]}
    assert verdict("server-variable", "import vscode", "gets it", effect, server) is expected


def test_no_report_makes_up_for_a_lifted_limit() -> None:
    agent = {"kind": "agent", "name": "careful-auditor", "status": "changed", "details": ["tools"]}
    assert verdict("agent-tools", "export codex", "can read", "can read, write", agent) is (
        Verdict.FAILURE
    )
