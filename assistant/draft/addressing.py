"""Who a draft is from and to. Addresses come only from mail headers and the config."""

import re
from collections.abc import Sequence
from contextlib import suppress
from email.headerregistry import Address
from email.utils import getaddresses

from core.config import Config
from core.errors import Failed
from core.text.phrases import one_line
from facts.formats import reader_for
from facts.names import same_person
from facts.readers import read_source
from facts.readers.mail import LIST_HEADERS, headers_at
from facts.source import UnreadableSource
from review.queue import Item
from review.quotes import Quotable

_ADDRESS = re.compile(r"[\w.+'=%-]+@[A-Za-z0-9.-]+", re.ASCII)


def source_headers(item: Item) -> dict[str, str]:
    """Return the headers of the mail that the item is from; none if it is not from a mail."""
    path = item.path
    if not path or reader_for(str(path)) != "mail":
        return {}
    try:
        # By the quote, since its line number moves to another message when a mailbox changes.
        lines = read_source(path, with_quoted=True).lines
        said = [line for line in lines if line.speaker == (item.speaker or "") or "\n" in item.quote]
        span = Quotable(said).locate(item.quote, item.lines)
        if span is None:
            raise UnreadableSource("no longer holds the quote.")
        return headers_at(path, said[span[0]].number)
    except UnreadableSource as error:
        raise Failed(f"The mail to reply to cannot be used: {path} {error}") from None


def own_address(config: Config, source: dict[str, str]) -> Address | None:
    """The person's own address: the one that the mail reached, or else the one that the brief goes to."""
    involved = _addresses(*(source.get(name, "") for name in ("From", "To", "Cc")))
    own = [address for address in involved if _is_me(config, address)]
    return next(iter(own + _addresses(*config.mail.to[:1] if config.mail else [])), None)


def recipients(config: Config, item: Item, source: dict[str, str]) -> tuple[list[Address], list[Address]]:
    """Return To and Cc. The owner's name only chooses among addresses that the headers or config give."""
    if source:
        authors = _addresses(source["From"])
        by_me = any(_is_me(config, address) for address in authors)
        to = _addresses(source["To"]) if by_me else _addresses(source["Reply-To"]) or authors
        if _is_from_a_list(source):
            to = [] if by_me else _author(source)
        # The one who is to do it must see the reply; the rest of a long list need not.
        cc = [
            each
            for each in _addresses(source["To"], source["Cc"])
            if same_person(item.owner, each.display_name)
        ]
        named = {address.addr_spec.lower() for address in to}
        cc = [each for each in cc if each.addr_spec.lower() not in named and not _is_me(config, each)]
        return [address for address in to if not _is_me(config, address)], cc
    person = item.speaker if item.is_mine(config) else item.owner
    return _listed(config, person), []


def address_of(config: Config, name: str, items: Sequence[Item]) -> list[Address]:
    """Return the person's entry in the config, or else the one address that they wrote these mails from."""
    if listed := _listed(config, name):
        return listed
    found: dict[str, Address] = {}
    for item in items:
        if same_person(name, item.speaker):
            # A mail that is gone costs the address, not the nudge.
            with suppress(Failed):
                found |= {each.addr_spec.lower(): each for each in _author(source_headers(item))}
    return list(found.values()) if len(found) == 1 else []


def _listed(config: Config, person: str | None) -> list[Address]:
    known = {address: name for name, address in config.drafts.addresses.items() if same_person(person, name)}
    # With two Danas, a guess could send the quote to the wrong one.
    found = _addresses(*known) if len(known) == 1 else []
    named_after = [
        Address(each.display_name or one_line(*known.values()), addr_spec=each.addr_spec) for each in found
    ]
    return [address for address in named_after if not _is_me(config, address)]


def _is_from_a_list(source: dict[str, str]) -> bool:
    return any(source[name] for name in LIST_HEADERS)


def _author(source: dict[str, str]) -> list[Address]:
    """A list may put its own address in From, under a name such as "Dana via dev"."""
    if not source:
        return []
    authors = _addresses(source["From"])
    if not _is_from_a_list(source):
        return authors
    shared = " ".join(source[name] for name in ("To", "Cc", *LIST_HEADERS))
    lists = {address.lower() for address in _ADDRESS.findall(shared)}
    return [
        each for each in authors if each.addr_spec.lower() not in lists and " via " not in each.display_name
    ]


def _addresses(*headers: str) -> list[Address]:
    return [
        Address(header_text(name), *address.split("@"))
        for header in headers
        for name, address in getaddresses([header])
        if _ADDRESS.fullmatch(address)
    ]


def header_text(text: str) -> str:
    # The library would decode "=?", and so let a source's text bring a line break into the header.
    return one_line(text).replace("=?", "= ?")


def _is_me(config: Config, address: Address) -> bool:
    own = {each.addr_spec.lower() for each in _addresses(*config.mail.to[:1])} if config.mail else set()
    return address.addr_spec.lower() in own or any(same_person(me, address.display_name) for me in config.me)
