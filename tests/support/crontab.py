"""A `crontab` program that keeps its table in a file."""

from tests.support.probes import stand_in

SCRIPT = """table="$(dirname "$0")/table"
if [ "$1" = - ]; then exec cat > "$table"; fi
if [ -e "$table" ]; then exec cat "$table"; fi
echo 'no crontab for me' >&2; exit 1"""


def fake_crontab(home, monkeypatch):
    """Return the table's file, which is absent until something is installed."""
    return stand_in(home, monkeypatch, "crontab", SCRIPT).with_name("table")
