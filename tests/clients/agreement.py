"""Compare what plugconv says that each client loads with what the real client does load.

inspect    `plugconv inspect` on each plugin as it is
converted  the same on each plugin converted for the client
migrated   each client loads at least what it did before `plugconv migrate --write`

Nothing from the plugins is run.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import CLIENTS, Loaded
from survey import survey

KINDS = ("skills", "commands", "agents", "servers")
# Cursor's SDK shows no commands. Only these two name the rules that they load.
OBSERVABLE = {"vscode": (*KINDS, "rules"), "cursor": ("skills", "agents", "servers", "rules")}


@dataclass(frozen=True)
class Case:
    """One plugin, as plugconv reported on it in `root`."""

    title: str
    report: dict[str, Any]
    root: Path
    original: Path
    """The plugin's folder in the repository that was given."""


def plugconv(*arguments: str | Path) -> Any:
    command = [os.environ["PLUGCONV"], *arguments, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, text=True, check=False).stdout)


def disagreements(client: str, plugin: Path, root: Path, loaded: Loaded) -> list[str]:
    reports = plugconv("inspect", plugin, "--client", client, "--root", root)["plugins"]
    report = next((report for report in reports if Path(report["source"]) == plugin), reports[0])
    said, seen = report["clients"][client], vars(loaded)
    return [
        f"{kind}: {side} {sorted(names)}"
        for kind in OBSERVABLE.get(client, KINDS)
        for side, names in [
            ("only the client has", set(seen[kind]) - set(said[kind])),
            ("only plugconv lists", set(said[kind]) - set(seen[kind])),
        ]
        if names
    ]


def as_they_are(client: str, cases: list[Case], cache: Path) -> list[list[str]]:
    seen = survey(client, [case.original for case in cases], cache)
    return [disagreements(client, case.original, case.root, seen[case.original]) for case in cases]


def converted(client: str, cases: list[Case], cache: Path) -> list[list[str]]:
    def export(case: Case, output: Path) -> Path | None:
        # Some plugins are nothing without their entry in the repository's marketplace.
        for source in (case.original, case.root):
            result = plugconv("export", "--to", client, source, "--root", case.root, "-o", output)
            for report in result["plugins"]:
                if Path(report["source"]) == case.original and report.get("written"):
                    return Path(report["output"])
        return None

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        folders = [Path(scratch, str(number), "out") for number in range(len(cases))]
        outputs = list(pool.map(export, cases, folders))
        seen = survey(client, [output for output in outputs if output], cache)
        return [
            disagreements(client, output, output, seen[output]) if output else ["did not convert"]
            for output in outputs
        ]


def migrated(client: str, cases: list[Case], cache: Path) -> list[list[str]]:
    def served_from(case: Case) -> Path:
        plugin = Path(case.report["source"])
        has_copy = case.report["clients"].get(client, {}).get("serving") == "folder"
        return plugin / "plugconv-generated" / client if has_copy else plugin

    def has_any(loaded: Loaded) -> bool:
        return any(getattr(loaded, kind) for kind in (*KINDS, "rules", "hooks"))

    old = survey(client, [case.original for case in cases], cache)
    new = survey(
        client, [served_from(case) for case in cases if has_any(old[case.original])], cache
    )
    return [
        losses(old[case.original], new[served_from(case)], case.report)
        if has_any(old[case.original])
        else []
        for case in cases
    ]


def losses(old: Loaded, new: Loaded, report: dict[str, Any]) -> list[str]:
    def names(loaded: Loaded) -> set[str]:
        documents = (*loaded.skills, *loaded.commands, *loaded.agents)
        plain = (name.lower().removeprefix("source-command-") for name in documents)
        return {re.sub(r"[^a-z0-9]+", "-", name) for name in plain}

    # A skill that moved is listed under its new folder by a client that goes by folders.
    moved = sum("moved to" in change for change in report["changes"])
    gone = sorted(names(old) - names(new))
    lost = gone if len(gone) > moved or len(names(new)) < len(names(old)) else []
    lost += sorted(set(old.servers) - set(new.servers))
    fewer = [
        kind for kind in ("rules", "hooks") if len(getattr(new, kind)) < len(getattr(old, kind))
    ]
    return [f"loses {name}" for name in lost] + [f"has fewer {kind}" for kind in fewer]


def cases_in(args: argparse.Namespace, repository: Path, scratch: Path) -> list[Case]:
    root = repository
    if args.check == "migrated":
        root = shutil.copytree(repository, scratch / repository.name, symlinks=True)
        reports = plugconv("migrate", root, "--write", "--allow-dirty")["plugins"]
        reports = [report for report in reports if report["status"] != "left-as-is"]
    else:
        reports = [report for report in plugconv("inspect", root)["plugins"] if report["formats"]]
    step = max(1, -(-len(reports) // (args.per_repo or len(reports) or 1)))
    return [
        Case(
            f"{repository.name}: {report['name']}",
            report,
            root,
            repository / Path(report["source"]).relative_to(root),
        )
        for report in reports[::step]
    ]


CHECKS = {"inspect": as_they_are, "converted": converted, "migrated": migrated}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--clients", default=",".join(CLIENTS))
    parser.add_argument("--per-repo", type=int, help="at most this many plugins from each")
    parser.add_argument("--need", type=float, default=100, help="the percentage that must agree")
    parser.add_argument("--cache", type=Path, help="keep observations here until a client changes")
    args = parser.parse_args()
    passed = total = 0
    with tempfile.TemporaryDirectory() as scratch:
        folders = [folder.resolve() for folder in args.repositories if folder.is_dir()]
        cases = [case for folder in folders for case in cases_in(args, folder, Path(scratch))]
        for client in args.clients.split(","):
            results = CHECKS[args.check](client, cases, args.cache or Path(scratch, "observations"))
            for case, faults in zip(cases, results, strict=True):
                for fault in faults:
                    print(f"{case.title} in {client}: {fault}", flush=True)
            print(f"{client}: {results.count([])} of {len(cases)}", flush=True)
            passed += results.count([])
            total += len(cases)
    share = 100 * passed / total if total else 0
    print(f"{args.check}: {passed} of {total} pairs agree ({share:.1f}%)")
    sys.exit(share < args.need)


if __name__ == "__main__":
    main()
