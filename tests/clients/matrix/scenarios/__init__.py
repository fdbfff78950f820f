"""Every scenario. Each has its own file, word or tool, so that none can mask another."""

from . import documents, guards, hooks, servers

SCENARIOS = [*guards.SCENARIOS, *hooks.SCENARIOS, *documents.SCENARIOS, *servers.SCENARIOS]
