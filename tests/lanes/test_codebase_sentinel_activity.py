import json

import pytest

from facts.repository.manifests import dependencies
from tests.support.repositories import Repository, watch


def activity(home, *sources):
    return [each for report in watch(home, *sources).reports for each in report["activity"]]


def test_what_reached_the_main_branch_is_counted(home, monkeypatch):
    app = Repository(home.root / "app", monkeypatch)
    app.commit({"requirements.txt": "httpx==1\nflask\n"}, days_ago=30)
    app.git("tag", "v1")
    assert activity(home, app.path) == []
    app.commit({"a.txt": "a"}, "Fix a typo")
    files = {
        "requirements.txt": "httpx==2\nrich\n",
        "db/migrations/2.sql": "--",
        "migrations/__init__.py": "",
    }
    app.commit(files, "Store orders\n\nBecause.")
    app.git("tag", "-a", "-m", "Two", "v2")
    app.git("checkout", "-qb", "idea")
    app.commit({"b.txt": "b"})

    assert activity(home) == [
        {
            "repository": "app",
            "branch": "main",
            "authors": {"Person": 2},
            "subjects": ["Store orders", "Fix a typo"],
            "elsewhere": 1,
            "releases": ["v2"],
            "dependencies_added": ["rich"],
            "dependencies_removed": ["flask"],
            "dependencies_updated": ["httpx"],
            "migrations": 1,
        }
    ]
    app.git("tag", "v3", "main")
    assert [each["releases"] for each in activity(home)] == [["v3"]]
    assert activity(home) == []
    app.git("branch", "-f", "main", "idea")
    assert [(each["authors"], each["elsewhere"]) for each in activity(home)] == [({"Person": 1}, 0)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[project]\nversion = "1"\ndependencies = ["left>=1"]'),
        ("requirements-dev.txt", "# tools\n-r base.txt\nleft==1  # why\nhttps://example.com/x.zip"),
        ("web/package.json", json.dumps({"version": "1", "devDependencies": {"left": "^1"}})),
        ("Cargo.toml", '[dependencies]\nleft = {version = "1"}'),
        ("go.mod", "module app\ngo 1.22\nrequire (\n\tleft v1.0.0\n\tother v2.0.0 // indirect\n)"),
        ("Gemfile", 'source "x"\ngem "left", "~> 1"'),
    ],
)
def test_a_manifest_gives_its_dependencies(name, text):
    assert list(dependencies(name, text)) == ["left"]


def test_a_damaged_manifest_gives_nothing():
    assert [dependencies("package.json", text) for text in ("{", "[]")] == [None, None]
