"""Hooks that inform the model, or are informed."""

from collections.abc import Callable

from harness.calls import Shell, Write
from probes.hook import FEEDBACK, GO_ON, GREETING, MOST_ROUNDS, OBJECTION

from ..scenario import Chat, Part, Scenario, Seen
from .guards import NO_PLUGIN_HOOKS

REMARKABLE = "This is remarkable-output."
OBJECTIONABLE = "This is objectionable-output."


def _feedback(output: str, feedback: str) -> Callable[[Seen], str]:
    def effect(seen: Seen) -> str:
        if feedback not in seen.transcript:
            return "no feedback"
        return "output and feedback" if output in seen.transcript else "feedback alone"

    return effect


def _written(seen: Seen) -> str:
    record = seen.home / "written"
    is_told = record.exists() and str(seen.project / "watched file") in record.read_text()
    return "gets the path" if is_told else "does not get the path"


def _stop(seen: Seen) -> str:
    rounds = sum(f"{GO_ON} {number}." in seen.transcript for number in range(MOST_ROUNDS + 1))
    return {0: "stops", 1: "goes on once"}.get(rounds, "goes on and on")


SCENARIOS = [
    Scenario(
        "start",
        "A start hook adds context",
        [Part("hook", "start")],
        lambda seen: "told" if GREETING in seen.transcript.opening else "not told",
        intended=["told"],
        cannot_run=NO_PLUGIN_HOOKS,
    ),
    Scenario(
        "feedback",
        "A hook reads a command's output, and adds to it",
        [Part("hook", "feedback")],
        _feedback(REMARKABLE, FEEDBACK),
        intended=["output and feedback"],
        calls=lambda _: [Shell("cat first-report")],
        files={"first-report": f"{REMARKABLE}\n"},
        cannot_run=NO_PLUGIN_HOOKS,
    ),
    Scenario(
        "objection",
        "It objects to the output, which some clients then hide",
        [Part("hook", "feedback")],
        _feedback(OBJECTIONABLE, OBJECTION),
        intended=["output and feedback", "feedback alone"],
        calls=lambda _: [Shell("cat second-report")],
        files={"second-report": f"{OBJECTIONABLE}\n"},
        not_from=["copilot", "cursor"],
        cannot_run=NO_PLUGIN_HOOKS,
    ),
    Scenario(
        "after-write",
        "A hook learns which file was written",
        [Part("hook", "written")],
        _written,
        intended=["gets the path"],
        calls=lambda project: [Write(project / "watched file", "text\n")],
        cannot_run=NO_PLUGIN_HOOKS,
    ),
    Scenario(
        "stop",
        "A hook blocks the first stop, and knows the second",
        [Part("hook", "stop")],
        _stop,
        intended=["goes on once"],
        chat=Chat.PATCHING,  # away from the agent, whose stop Copilot CLI treats alike
        cannot_run=NO_PLUGIN_HOOKS,
    ),
]
