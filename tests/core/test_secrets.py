import json
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.text.secrets import find, mask, mask_json

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "q7Lm2Xv9Rt4Bn8Kc" + "3Wd6Yh1Zp5Fs0GjA" + "e2Uo"
KEY_START, KEY_END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
PASSWORD = "hunter2" + "!x"
MIXED = "Tr0ub4" + "dor3x"
CASES = Path(__file__).parent / "cases"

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
    *(
        (setting, MIXED)
        for setting in [
            "pw: {}",
            "Password - {}",
            "Password - {} and the user is dana",
            "Password:\xa0{}",
            "Password: ({})",
            "Passwords:\n- db: {}",
            "Dana: the password is\nDana: {}",
            "Host    Password\ndb      {}",
            "<td>Password:</td>\n<td><code>{}</code></td>",
            "echo {} | sudo -S ls",
            "htpasswd -b users dana {}",
            "Password (admin): {}",
            "Password for the router: {}",
            "user admin, password {}",
            "Login: admin / {}",
            "Password:\n{}\nThanks",
            "## Password\n\n```\n{}\n```",
            "password: >-\n  {}\n",
            "Passwort: {}",
            "Das WLAN-Passwort lautet {}.",
            "Mot de passe : {}",
            "La contraseña es {}",
            "İlk ŞİFRE: {}",
            "Пароль: {}",
            "密码：{}，谢谢",
            "| Password | {} |",
            "| Host | db1 |\n| **Password** | `{}` |\n| Port | 5432 |",
            "| Host | Password | Port |\n|---|---|---|\n| web01x | {} | 5432 |\n\n| a | Build42x | c |",
            "name,url,password\nbank,https://bank.test,{}\n",
            "Service\tAPI key\nmaps\t{}",
            "password,{}",
            "<db:Password>\n  {}\n</db:Password>",
            "<secret><![CDATA[{}]]></secret>",
            '<add key="SmtpPassword" value="{}" />',
            '<add value="{}" key="ApiKey" />',
            '<entry key="db.password">{}</entry>',
            "<key>Password</key>\n<string>{}</string>",
            "<name>db.password</name><value>{}</value>",
            "<v Ana>Passphrase: {}</v>",
            "- name: DB_PASSWORD\n  value: {}",
            '{{"name": "API_TOKEN", "value": "{}"}}',
            "define('DB_PASSWORD', '{}');",
            r'"{{\"password\": \"{}\"}}"',
            r'"host: a\npw: {}\nport: 1"',
            "curl -s \\\n  -u admin:{} https://host.test",
            "mysql -u root -p{} shop",
            "sshpass -p '{}' ssh host",
            "docker login -u me -p {} host.test",
            "redis-cli -h cache -a {} ping",
            "tool --db-password {} --verbose",
            "CREATE USER a IDENTIFIED BY '{}';",
            "machine host.test login me password {}",
            "wifi-password-{}.txt",
            "PUBLIC_DB_PASSWORD={}",
        ]
    ),
    ("| User | Password |\n|---|---|\n| dana | {} |", "sword" + "fish"),
    ("Passphrase: {}", "correct horse battery staple"),
    ("Username: admin\nPassword: {}", "sword" + "fish"),
    ("PIN: {}", "48" + "29"),
    ("https://maps.test/api?key={}&q=1", RANDOM),
    ("https://app.test/#access_token={}", RANDOM),
    (r'"first line\n{}\n"', "ghp_" + RANDOM),
    ("next=%2Fa%3Ft%3D{}", "ghp_" + RANDOM),
    ("notes_{}.md", "ghp_" + RANDOM),
    ("NEXT_PUBLIC_KEY={}", "sk_live_" + RANDOM),
]
HARMLESS = [
    "We use the token bucket, and the secret is good planning.",
    "Reset the password by 2027-01-08, and send the token to server01.",
    "Password - reset it by Friday",
    "Password:\nDana will reset it.",
    "## Password\n\nQ3-2027 plans",
    "Passwort: bitte zurücksetzen",
    "Das Passwort ist ungültig.",
    "Passphrase: ask Dana for the new one",
    "Password: SEC-1234",
    "Password-Policy2027.pdf",
    "The first pass is 2027, and we pin numpy2 to v1.26.",
    "bypass: route66x",
    "    pass\n\n@property",
    "user: str\npassword: SecretStr",
    "| Test | Pass | Fail |\n|---|---|---|\n| unit | 1204 | 3 |",
    "| Plan | Password | SSO |\n|---|---|---|\n| Team | Supported | Yes |",
    "| Password | see the vault |\n| Server2x | db |",
    '<input type="password" name="password" value="">',
    "<password>${env.PASSWORD}</password>",
    '<string name="password">Passwort</string>',
    "mysql -u root -p shop; mkdir -p build2027; docker run -p 8080:80 -u 1000:1000 app",
    "curl -u admin:$PASSWORD https://host.test",
    "https://tracker.test/browse?key=PROJECT-1234",
    f"stripe_api_key = pk_live_{RANDOM}",
    f"NEXT_PUBLIC_MAPS_API_KEY={RANDOM}",
    f'"nextPageToken": "{RANDOM}"',
    f"SUPABASE_ANON_KEY=eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}",
    f'apiKey: "AIza{RANDOM[:35]}",\nauthDomain: "shop.firebaseapp.com"',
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


def test_a_name_and_its_value_in_xml():
    masked = mask((CASES / "secret-name-value-apart.xml").read_text())

    assert masked.split()[2:5] == [
        "<username>deploy</username>",
        "<password>[masked]</password>",
        "<apiKey>[masked]</apiKey>",
    ]


def test_a_public_key_token_raises_no_alarm():
    assert find((CASES / "secret-public-value.config").read_text()) == []


def test_masked_json_is_still_json():
    document = json.dumps({"path": f"/a/ghp_{RANDOM}.md", "quote": f'a\npw: "{MIXED}"\\', "n": 1})

    assert json.loads(mask_json(document)) == {
        "path": "/a/[masked].md",
        "quote": 'a\npw: "[masked]"\\',
        "n": 1,
    }


@pytest.mark.parametrize(
    "piece", ["password ", "a,password\n", "|pw", "eyJ-", "mysql ", 'token"', "pw=a(", "pw\n"]
)
def test_masking_takes_linear_time(piece):
    def seconds(repeats):
        start = time.process_time()
        mask(piece * repeats)
        return time.process_time() - start

    assert seconds(4000) < 8 * seconds(1000) + 0.2


PIECES = [
    *" \n\"':=@/,&|<>\\",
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
