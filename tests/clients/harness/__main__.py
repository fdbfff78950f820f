"""Print, as JSON, what a real client loads from a plugin folder."""

import argparse
import json
import tempfile
from pathlib import Path

from . import CLIENTS

parser = argparse.ArgumentParser(prog="observe", description=__doc__)
parser.add_argument("client", choices=CLIENTS)
parser.add_argument("plugin", type=Path)
parser.add_argument("--launch", action="store_true", help="run the plugin's stdio servers too")
args = parser.parse_args()
if not args.plugin.is_dir():
    parser.error(f"not a folder: {args.plugin}")

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    loaded = CLIENTS[args.client](args.plugin, Path(folder)).observe(launch=args.launch)
print(json.dumps(vars(loaded), indent=2))
