import socket
import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from hypothesis import example, given
from hypothesis import strategies as st

from brief.delivery import mail
from brief.delivery.channel import DeliveryError
from brief.delivery.message import Contents, compose, contents_of
from core.errors import UsageError
from tests.support.mailbox import Mailbox, free_port, parse

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:Requiring AUTH")


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


def send(home):
    config = home.config.mail
    return mail.Mail(config).send(compose(config, Contents("A test message", "TEST", "Text")))


def check(home):
    return mail.Mail(home.config.mail).check()


def secured(home, authority, security, name="127.0.0.1"):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name).configure_cert(context)
    authority.cert_pem.write_to_path(home.root / "ca.pem")
    home.write("password", "\ufeffopen sesame\r\n")

    def log_in(server, session, envelope, mechanism, given):
        return AuthResult(success=given == (b"night@example.com", b"open sesame"), handled=False)

    if security == "tls":
        return Mailbox(ssl_context=context, authenticator=log_in, auth_required=True, auth_require_tls=False)
    return Mailbox(tls_context=context, authenticator=log_in, auth_required=True, require_starttls=True)


@pytest.mark.parametrize("security", ["tls", "starttls"])
@pytest.mark.parametrize(
    "password",
    [
        {"password_file": "password"},
        {"password_command": "printf 'open sesame\\nuser: me'"},
        {"password_env": "MAIL_PASSWORD"},
    ],
)
def test_mail_goes_over_verified_tls_with_a_login(home, authority, security, password, monkeypatch):
    monkeypatch.setenv("MAIL_PASSWORD", "open sesame")
    with secured(home, authority, security) as box:
        home.configure(mail=box.settings(security=security, ca_file="ca.pem", **password))
        assert "verified TLS" in check(home)
        assert box.messages == []
        send(home)
    assert [message["To"] for message in box.messages] == ["me@example.com"]


@pytest.mark.parametrize("security", ["tls", "starttls"])
@pytest.mark.parametrize(("name", "ca_file"), [("127.0.0.1", None), ("other.example", "ca.pem")])
def test_an_unknown_authority_or_another_name_is_refused(home, authority, security, name, ca_file):
    with secured(home, authority, security, name) as box:
        home.configure(mail=box.settings(security=security, ca_file=ca_file, password_file="password"))
        with pytest.raises(DeliveryError, match="cannot be trusted"):
            send(home)
    assert box.messages == []


def test_a_wrong_password_is_named_but_not_shown(home, authority):
    with secured(home, authority, "starttls") as box:
        home.configure(
            mail=box.settings(security="starttls", ca_file="ca.pem", password_command="echo hunter2")
        )
        with pytest.raises(DeliveryError, match=r"refused the login \(535 5.7.8 Authentication") as raised:
            send(home)
    assert "hunter2" not in str(raised.value)


def test_a_server_without_starttls_gets_nothing(home, mailbox):
    home.configure(mail=mailbox.settings(security=None))
    with pytest.raises(DeliveryError, match="STARTTLS"):
        send(home)
    assert mailbox.messages == []


def test_a_password_is_not_sent_in_the_clear_beyond_loopback(home, mailbox, monkeypatch):
    monkeypatch.setattr(mail, "is_loopback", lambda host: False)
    home.configure(mail=mailbox.settings(password_command="echo hunter2"))
    with pytest.raises(DeliveryError, match="not sent unencrypted"):
        check(home)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"password_env": "NOT_SET"}, "NOT_SET is not set"),
        ({"password_file": "absent"}, "No such file"),
        ({"password_command": "false"}, "ended with code 1"),
        ({"port": free_port()}, "Connection refused"),
    ],
)
def test_a_failure_says_what_is_wrong(home, mailbox, settings, words):
    home.configure(mail=mailbox.settings(**settings))
    with pytest.raises(DeliveryError, match=words):
        check(home)


def test_a_silent_server_is_given_up(home, mailbox):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        home.configure(mail=mailbox.settings(port=silent.getsockname()[1], timeout="0.2s"))
        with pytest.raises(DeliveryError, match=r"in time|timed out"):
            check(home)


def test_the_greeting_gives_an_address_and_a_refusal_its_reason(home, mailbox):
    send(home)
    assert mailbox.greeted_as == "[127.0.0.1]"
    mailbox.unknown = {"me@example.com"}
    with pytest.raises(DeliveryError, match=r"me@example.com \(550 No such user\)"):
        send(home)


def test_sendmail_gets_the_message_and_its_recipients(home):
    program = home.write("sendmail", '#!/bin/sh\necho "$@" > "$0.arguments"; cat > "$0.eml"\n')
    program.chmod(0o755)
    home.configure(mail={"to": "Me <me@example.com>, you@example.com", "sendmail": "sendmail"})
    send(home)
    assert program.with_suffix(".arguments").read_text().endswith("-- me@example.com you@example.com\n")
    assert "test message" in parse(program.with_suffix(".eml").read_bytes())["Subject"]
    program.write_text("#!/bin/sh\necho queue is full >&2; exit 75\n")
    with pytest.raises(DeliveryError, match="75: queue is full"):
        send(home)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"to": "not an address"}, "not an address"),
        ({"to": "me@example.com\nBcc: you@example.com"}, "not an address"),
        ({"to": "me@example.com", "host": "localhost", "user": "me"}, "password_command"),
        ({"to": "me@example.com", "host": "localhost", "password": "x"}, "unknown key"),
        ({"to": "me@example.com", "port": 587}, "host"),
    ],
)
def test_bad_settings_are_refused_on_load(home, settings, words):
    home.configure(mail=settings)
    with pytest.raises(UsageError, match=words):
        _ = home.config


@given(st.text(max_size=120))
@example("x\r\nBcc: you@example.com")
@example("=?utf-8?q?x=0D=0ABcc:_you@example.com?=")
def test_a_subject_stays_one_header(subject):
    data = compose(None, Contents(f"A {subject}", "ATTENTION", "text"))
    message = parse(data)
    assert contents_of(data) == (message["Subject"], "ATTENTION", "text\n")
    assert "Bcc" not in message
    assert "\n" not in message["Subject"]
    assert message.get_content().strip() == "text"
