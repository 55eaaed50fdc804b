"""Labelled meetings and minutes: the test sets, or the tuning part of our own labels in the same format."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmarks.settings import Row, Settings
from training.labels import Label, labelled

SETS = ("spoken", "written")


@dataclass(frozen=True)
class Document:
    name: str
    path: Path
    date: str | None
    # `tasks` and `decisions`, as in a label file.
    labels: dict[str, list[Row]]

    def copy_to(self, folder: Path) -> Path:
        """The copy has its date before its name. One that is there already is left as it is."""
        target = folder / (f"{self.date} {self.path.name}" if self.date else self.path.name)
        if not target.exists():
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.path, target)
        return target


def owner_of(label: Row) -> str:
    return str(label["owner"][0]) if label["owner"] else ""


def sets(settings: Settings) -> dict[str, list[Document]]:
    if settings.held_out:
        folder = settings.dataset("tasks")
    else:
        settings.dataset("unlabelled")
        folder = settings.scratch / "tuning"
        _write_tuning(folder)
    most = settings.first or settings.by_size(1, None, None)
    return {name: load(folder / name)[:most] for name in SETS}


def load(folder: Path) -> list[Document]:
    return [
        Document(
            entry["name"],
            folder / entry["file"],
            entry.get("date"),
            json.loads((folder / "labels" / f"{entry['name']}.json").read_bytes()),
        )
        for entry in json.loads((folder / "manifest.json").read_bytes())
    ]


def _write_tuning(folder: Path) -> None:
    manifests: dict[str, list[Row]] = {name: [] for name in SETS}
    for name in SETS:
        (folder / name / "labels").mkdir(parents=True, exist_ok=True)
    for each in labelled():
        if not each.is_for_tuning or each.name.startswith("made-up/"):
            continue
        name, path = "written" if "/minutes/" in each.name else "spoken", each.whole.path
        shutil.copyfile(path, folder / name / path.name)
        labels = {f"{kind}s": [_as_row(label) for label in each.of(kind)] for kind in ("task", "decision")}
        (folder / name / "labels" / f"{path.stem}.json").write_text(json.dumps(labels))
        date = str(each.whole.date) if each.whole.dated else None
        manifests[name].append({"name": path.stem, "file": path.name, "date": date})
    for name, manifest in manifests.items():
        (folder / name / "manifest.json").write_text(json.dumps(manifest))


def _as_row(label: Label) -> Row:
    return {
        label.kind: label.words,
        "owner": label.owners,
        "lines": list(dict.fromkeys(label.anchors + label.others)),
        "about": [[word.casefold() for word in group] for group in label.about],
        "must": label.must,
        "due": label.due or None,
    }
