"""A real SMTP server on loopback that keeps what it is sent."""

import asyncio
import email
import email.policy
import socket

from aiosmtpd.controller import Controller


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def parse(data):
    return email.message_from_bytes(data, policy=email.policy.default)


def body(message, kind="plain"):
    return message.get_body(kind).get_content()


class Mailbox:
    """`answer` is its reply to a message, and `unknown` holds the addresses it refuses."""

    def __init__(self, **options):
        self.messages = []
        self.answer = "250 OK"
        self.unknown = set()
        self.seconds_to_confirm = 0
        self.greeted_as = None
        self.port = free_port()
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost", **options)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    def settings(self, **more):
        address = {"host": "127.0.0.1", "port": self.port, "security": "none"}
        return {"to": "me@example.com", "from": "night@example.com", **address, **more}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.answer.startswith("250"):
            self.messages.append(parse(envelope.content))
        self.greeted_as = session.host_name
        await asyncio.sleep(self.seconds_to_confirm)
        return self.answer
