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
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import CLIENTS, Loaded

KINDS = ("skills", "commands", "agents", "servers")
Check = Callable[[], list[str]]


def plugconv(*arguments: str | Path) -> Any:
    command = [os.environ["PLUGCONV"], *arguments, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, text=True, check=False).stdout)


def observe(client: str, plugin: Path) -> Loaded:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        return CLIENTS[client](plugin, Path(folder)).observe()


def disagreements(client: str, plugin: Path, root: Path) -> list[str]:
    report = plugconv("inspect", plugin, "--client", client, "--root", root)["plugins"][0]
    said, seen = report["clients"][client], vars(observe(client, plugin))
    return [
        f"{kind}: {side} {sorted(names)}"
        for kind in KINDS
        for side, names in [
            ("only the client has", set(seen[kind]) - set(said[kind])),
            ("only plugconv lists", set(said[kind]) - set(seen[kind])),
        ]
        if names
    ]


def converted(client: str, plugin: Path, root: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "out"
        plugconv("export", "--to", client, plugin, "--root", root, "-o", output)
        return disagreements(client, output, output) if output.is_dir() else ["did not convert"]


def losses(client: str, before: Path, report: dict[str, Any]) -> list[str]:
    after = Path(report["source"])
    if report["clients"].get(client, {}).get("serving") == "folder":
        after = after / "plugconv-generated" / client
    old = observe(client, before)
    if not any(getattr(old, kind) for kind in (*KINDS, "rules", "hooks")):
        return []
    new = observe(client, after)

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


def checks(args: argparse.Namespace, repository: Path, scratch: Path) -> list[tuple[str, Check]]:
    copy = scratch / repository.name
    if args.check == "migrated":
        shutil.copytree(repository, copy, symlinks=True)
        reports = plugconv("migrate", copy, "--write", "--allow-dirty")["plugins"]
        reports = [report for report in reports if report["status"] != "left-as-is"]
    else:
        reports = [
            report for report in plugconv("inspect", repository)["plugins"] if report["formats"]
        ]

    def check(client: str, report: dict[str, Any]) -> Check:
        plugin = Path(report["source"])
        if args.check == "migrated":
            return lambda: losses(client, repository / plugin.relative_to(copy), report)
        compare = converted if args.check == "converted" else disagreements
        return lambda: compare(client, plugin, repository)

    step = max(1, -(-len(reports) // (args.per_repo or len(reports) or 1)))
    return [
        (f"{repository.name}: {report['name']} in {client}", check(client, report))
        for report in reports[::step]
        for client in args.clients.split(",")
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("check", choices=["inspect", "converted", "migrated"])
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--clients", default=",".join(CLIENTS))
    parser.add_argument("--per-repo", type=int, help="at most this many plugins from each")
    parser.add_argument("--need", type=float, default=100, help="the percentage that must agree")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        folders = [folder.resolve() for folder in args.repositories if folder.is_dir()]
        pairs = [pair for folder in folders for pair in checks(args, folder, Path(scratch))]
        failed = 0
        for (name, _), faults in zip(pairs, pool.map(lambda pair: pair[1](), pairs), strict=True):
            failed += bool(faults)
            for fault in faults:
                print(f"{name}: {fault}", flush=True)
    share = 100 * (len(pairs) - failed) / len(pairs) if pairs else 0
    print(f"{args.check}: {len(pairs) - failed} of {len(pairs)} pairs agree ({share:.1f}%)")
    sys.exit(share < args.need)


if __name__ == "__main__":
    main()
