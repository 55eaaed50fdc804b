"""Chat logs, in which each message opens with a time or a nick: WhatsApp, IRC, Zoom and Webex."""

import re

from facts.readers.display_names import could_be_name, display_name
from facts.readers.labels import Label
from facts.readers.stamps import DAY_AND_TIME, STAMP, TIME, clock

_NICK = r"[\w\[\]\\`^{|}][\w\[\]\\`^{|}./-]{0,40}"
# A Matrix name has its server after it.
_IRC_NAME = rf"[ @+%&~]?(?P<name>{_NICK}(?: {_NICK}){{0,3}})(?::[\w.-]{{1,60}})?"
_IRC = re.compile(rf"(?:(?P<time>{STAMP})\s*+)?<{_IRC_NAME}>:?(?:\s++|$)(?!.*</(?P=name)>)")
# "* dana will look" names its speaker in the text.
_IRC_ACTION = re.compile(rf"(?P<time>{STAMP})\s++\*\s++(?=(?P<name>{_NICK}) )")
_WEECHAT = re.compile(rf"(?P<time>{DAY_AND_TIME})\t{_IRC_NAME}\t")
_WHATSAPP = re.compile(rf"\[?(?P<time>{DAY_AND_TIME})(?:\]| [-–]) (?P<name>[^:：]{{1,80}}?)(?::(?: |$)|：)")
_ZOOM_AND_WEBEX = re.compile(
    rf"(?:(?P<time>{STAMP})\s++[Ff]rom|from(?=.{{1,200}}:\s++{TIME}\s*+$))\s++(?P<name>[^:]{{1,100}}?)"
    rf"(?:\s++[Tt]o\s[^:]{{1,100}})? ?:(?:\s++{TIME}\s*+$|\s++|$)"
)
_NOTICE = re.compile(rf"(?P<time>{STAMP})\s++(?=\S)")
_DATED_NOTICE = re.compile(rf"\[?(?P<time>{DAY_AND_TIME})(?:\]| [-–]) (?=\S)")
# Each layout's message, and its row that nobody says.
_LAYOUTS = ((_IRC, _NOTICE), (_WEECHAT, _NOTICE), (_WHATSAPP, _DATED_NOTICE), (_ZOOM_AND_WEBEX, None))


def messages(rows: list[str]) -> dict[int, Label]:
    """Return the label of each row that opens a message or a notice, if the rows are a chat log."""
    filled = {index: row for index, row in enumerate(rows) if row and not row.isspace()}
    for message, notice in _LAYOUTS:
        said = {index: match for index, row in filled.items() if (match := message.match(row))}
        if not any(message is _IRC or could_be_name(match["name"]) for match in said.values()):
            continue
        labels = {index: _label(match, match["name"]) for index, match in said.items()}
        is_irc = message in (_IRC, _WEECHAT)
        for index, row in filled.items():
            if index in labels:
                continue
            if is_irc and (action := _IRC_ACTION.match(row)):
                labels[index] = _label(action, action["name"])
            elif notice and (match := notice.match(row)):
                labels[index] = _label(match, "")
        # A message may run to many rows, but not on IRC. Minutes may quote a few messages.
        if len(labels) * 2 > len(filled) or (not is_irc and next(iter(filled)) in labels):
            return dict.fromkeys(filled, Label("", 0)) | labels if is_irc else labels
    return {}


def _label(match: re.Match[str], name: str) -> Label:
    return Label(name and display_name(name), match.end(), clock(match["time"] or match[0]))
