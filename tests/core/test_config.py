import pytest

from core.config.load import load
from core.errors import UsageError


@pytest.fixture
def loaded(tmp_path):
    def write_and_load(text, encoding="utf-8"):
        (tmp_path / "night.yaml").write_bytes(text.encode(encoding))
        return load(tmp_path / "night.yaml")

    return write_and_load


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("modles: {}", "modles: unknown key. Did you mean `models`?"),
        ("modles:", "modles: unknown key. Did you mean `models`?"),
        ("models: {a: {biultin: x}}", "models.a.biultin: unknown key. Did you mean `builtin`?"),
        ("review: {allow-self: true}", "review.allow-self: unknown key. Did you mean `allow_self`?"),
        ("mail: {to: a@b.c, form: a@b.c}", "mail.form: unknown key. Did you mean `from`?"),
        ("lanes: {action-items: {source: x}}", "action-items.source: unknown key. Did you mean `sources`?"),
        ("lanes: {action_items: {sources: x}}", "Did you mean `action-items`?"),
        ("roles: {worker: builtin-wroker}", "no model `builtin-wroker`. Did you mean `builtin-worker`?"),
        ("steps: {reveiw: {budget: 1m}}", "no step `reveiw`. Did you mean `review`?"),
        ("steps: {review: {budget: soon}}", "steps.review.budget: 'soon' is not a duration"),
        ("steps: {review: {schedule: daily}}", "is not a cron schedule"),
        ("models: {a: {name: x}}", "models.a: give either `url`"),
        ("models: [a]", "models: expected `key: value` pairs"),
        ("folder: ../out", "folder: name a folder inside the vault"),
        ("vault: again", "line 2: not valid YAML: `vault` is given twice"),
        ("lanes:\n\tx: 1", "line 3: not valid YAML"),
        ("me: !!python/object/apply:os.getcwd []", "line 2: not valid YAML"),
        pytest.param("me: " + "[" * 5000, "not valid YAML", id="deep"),
        pytest.param("#" * 300_000, "at most 256 kB", id="large"),
    ],
)
def test_a_fault_names_the_file_the_key_and_the_way_out(loaded, tmp_path, text, said):
    with pytest.raises(UsageError) as error:
        loaded(f"vault: v\n{text}\n")
    assert str(error.value).startswith(f"{tmp_path / 'night.yaml'}: ")
    assert said in str(error.value)


def test_every_misspelt_key_is_told_at_once(loaded):
    with pytest.raises(UsageError) as error:
        loaded("valut: v\nstaet: s\n")
    assert len(str(error.value).splitlines()) == 3


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "vault:\n"])
def test_the_vault_is_required(loaded, text):
    with pytest.raises(UsageError, match="vault: this key is required"):
        loaded(text)


def test_the_vault_alone_gives_the_builtin_pair_and_safe_defaults(loaded, temporary_home):
    config = loaded("vault: v\nlanes:\n  # action-items: {}\nprobes:\nmodels:\n")
    assert config.models_for("reviewer") == ["builtin-worker", "builtin-judge"]
    assert config.state == temporary_home / ".local/state/nightlanes"
    assert (config.lanes, config.probes, config.review.allow_self) == ({}, [], False)


def test_paths_start_at_the_file(loaded, tmp_path, temporary_home):
    config = loaded("vault: ../v\nstate: ~/s\nmodels: {a: {builtin: ./weights}, b: {builtin: org/name}}")
    assert (config.vault, config.state) == (tmp_path.parent / "v", temporary_home / "s")
    assert [model.builtin for model in config.models.values()] == [str(tmp_path / "weights"), "org/name"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_any_editor_is_the_same(loaded, encoding):
    assert loaded("vault: v\r\nme: Zoë Müller\r\n", encoding).me == ["Zoë Müller"]


def test_a_lane_overrides_a_role_and_the_summarizer_does_not_fall_back(loaded):
    config = loaded(
        "vault: v\nmodels: {a: {builtin: x}, b: {builtin: y}}\nroles: {worker: [b, a]}\n"
        "lanes: {action-items: {sources: m, roles: {worker: a}}}"
    )
    assert config.models_for("worker", "action-items") == ["a"]
    assert config.models_for("worker", "other") == ["b", "a"]
    assert config.models_for("summarizer") == ["b"]


def test_a_bad_api_key_is_not_echoed(loaded):
    with pytest.raises(UsageError, match="api_key") as error:
        loaded("vault: v\nmodels: {a: {url: 'http://127.0.0.1:1', api_key: 'hunter2 é'}}")
    assert "hunter2" not in str(error.value)


def test_the_flag_goes_before_the_variable(home, monkeypatch):
    monkeypatch.setenv("NIGHTLANES_CONFIG", str(home.root / "gone.yaml"))
    assert load(home.file).vault == home.vault
    with pytest.raises(UsageError, match=r"gone\.yaml: No such file.*nightlanes init"):
        load(None, optional=True)


def test_a_bad_config_exits_2(home):
    home.configure(lnaes={})
    result = home.run("garden")
    assert (result.code, result.json["status"]) == (2, "failed")
    assert "Did you mean `lanes`?" in result.err
