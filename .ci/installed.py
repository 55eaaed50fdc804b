"""Checks an installed nightlanes against the checkout given as argument, then runs a night with it."""

import json
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

checkout = Path(sys.argv[1])
project = tomllib.loads((checkout / "pyproject.toml").read_text())
packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
tracked = subprocess.check_output(["git", "ls-files", "-z", *packages], cwd=checkout, text=True)
site = Path(sysconfig.get_path("purelib"))
missing = [name for name in tracked.split("\0") if not (site / name).exists()]
assert not missing, f"not installed: {missing}"

Path("vault").mkdir()
Path("vault/Plan.md").write_text("See [[Nowhere]].\n")
Path("sync.txt").write_text("Dana: I'll send the budget to Omar by Friday.\nOmar: Thanks.\n")
Path("nightlanes.yaml").write_text("vault: vault\nstate: state\nlanes: {action-items: {sources: sync.txt}}\n")
program = Path(sys.executable).with_name("nightlanes")
night = subprocess.run([program, "--config", "nightlanes.yaml", "night", "--json"], stdout=subprocess.PIPE)
outcome = json.loads(night.stdout)
steps = {step["step"]: step["status"] for step in outcome["steps"]}
# This install has no model runtime, so reading waits and the brief goes out all the same.
assert (steps["garden"], steps["lane action-items"], steps["brief"]) == ("ok", "held", "ok"), outcome
assert "Crashed" not in outcome["summary"], outcome
assert list(Path("state/outbox").glob("*.eml")), "no brief in the outbox"
print(f"{program} has every file, and ran {len(steps)} steps.")
