import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.text.secrets import find, mask

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "q7Lm2Xv9Rt4Bn8Kc" + "3Wd6Yh1Zp5Fs0GjA" + "e2Uo"
KEY_START, KEY_END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
PASSWORD = "hunter2" + "!x"

TOKENS = [
    ("AWS access key", "AKIA" + RANDOM[:16].upper()),
    ("GitHub token", "ghp_" + RANDOM),
    ("GitHub token", "github_pat_" + RANDOM),
    ("Slack token", "xoxb-" + "1234-5678-" + RANDOM),
    ("Stripe key", "sk_live_" + RANDOM),
    ("OpenAI key", "sk-proj-" + RANDOM),
    ("Anthropic key", "sk-ant-" + "api03-" + RANDOM),
    ("Google key", "AIza" + RANDOM[:35]),
    ("npm token", "npm_" + RANDOM),
    ("JSON web token", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
]
SETTINGS = [
    ("postgres://app:{}@db.internal/main", PASSWORD),
    ("redis://:{}@cache:6379", "p@ss" + "w0rd9"),
    ("Authorization: Bearer {}", RANDOM),
    ('curl -H "Authorization: Basic {}" x', RANDOM + "=="),
    ('password = "{}"', "sword" + "fish"),
    ('{{"db_password": "{}", "user": "app"}}', PASSWORD),
    ("export API_KEY={}", RANDOM),
    ("DB_PASSWORD={}", "sword" + "fish"),
    ("aws_secret_access_key = {}", RANDOM + "/a+b"),
    ("  client_secret: {}", RANDOM),
    ("**Password:** {}", PASSWORD),
    ("Password: {}", "$umm" + "er2027"),
    ("https://example.com/a?token={}&page=2", RANDOM),
    ("https://zoom.us/j/123?pwd={}&from=addon", RANDOM),
    ("mysql --password {} main", PASSWORD),
    ("Dana: the password is {}.", PASSWORD),
    ("the password for the staging box is {}, okay?", PASSWORD),
    ("I changed the wifi password to {} yesterday", "Summer" + "2027"),
    ("the password is “{}”", "correct horse"),
    ("The passcode is {}", "482" + "913"),
]
HARMLESS = [
    "I'll reset the password by Friday.",
    "The password is expired, and the token is invalid.",
    "The password is 12 characters long. The password is case-sensitive.",
    "Send the password to dana@example.com",
    "Password: required",
    "password: str",
    "connect(token=token).close()",
    'password = os.environ["DB_PASSWORD"]',
    "password = settings.db_password",
    "token = get_token2(user)",
    "password=password_2, user=user",
    "API_KEY=${API_KEY}",
    "API_KEY=your-api-key-here",
    'password = "<password>"',
    'password: "{{ vault_password }}"',
    "password_env: SMTP_PASSWORD",
    "postgres://user:password@localhost/db",
    "http://localhost:8080/@dana",
    "Authorization: Bearer $TOKEN",
    "max_token: 4096",
    "PWD=/home/dana/src2",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "the risk-assessment-for-the-second-quarter and sk-learn",
    f"A key starts with {KEY_START} and goes on.",
]


@pytest.mark.parametrize(("kind", "token"), TOKENS)
def test_a_provider_token_is_found_and_named(kind, token):
    assert find(f"use {token}, please") == [(kind, 4, 4 + len(token))]


@pytest.mark.parametrize(("setting", "secret"), SETTINGS)
def test_only_the_secret_is_masked(setting, secret):
    assert mask(setting.format(secret)) == setting.format("[masked]")


@pytest.mark.parametrize("text", HARMLESS)
def test_placeholders_references_and_talk_are_left(text):
    assert mask(text) == text


def test_a_private_key_is_masked_line_for_line():
    text = f"a\r\n{KEY_START}\r\n{RANDOM}\r\nAb==\r\n{KEY_END}\r\nb"

    assert mask(text) == "a\r\n" + "[masked]\r\n" * 4 + "b"


def test_a_key_that_is_cut_off_does_not_take_the_text_after_it():
    assert mask(f"{KEY_START}\n{RANDOM}\nDana: hello") == "[masked]\n[masked]\nDana: hello"


def test_a_key_inside_json_is_masked():
    assert mask(rf'"{KEY_START}\n{RANDOM}\n{KEY_END}\n"') == r'"[masked]\n"'


PIECES = [
    *" \n\"':=@/,&",
    "password",
    " is ",
    "token",
    "://",
    RANDOM,
    PASSWORD,
    KEY_START,
    KEY_END,
    "ghp_",
    "Bearer ",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_masking_twice_changes_nothing_and_keeps_the_lines(text):
    masked = mask(text)

    assert mask(masked) == masked
    assert masked.count("\n") == text.count("\n")
