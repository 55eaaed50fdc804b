"""The phrases that mark an English line as a decision, a lesson, a pain and so on."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

from facts.source import Line

Kind = Literal["decision", "lesson", "open question", "chore", "request", "pain", "risk"]

_FAULT = r"crash|fail|break|freez|hang|drop|jam|fall|disconnect|tim\w+ out|go\w* down|los[ei]|leak|stall"
_OFTEN = r"(?:every|each) (?:single )?(?:day|morning|evening|night|week|month|quarter|sprint|release|\w+day)"
_CUES: dict[Kind, str] = {
    "open question": r"open (?:question|issue|point)s?|(?:the |a )?question (?:remains|is still)"
    r"|(?:still|remains?|left) (?:an )?(?:open|unclear|undecided|unresolved|unanswered|unknown)"
    r"|(?:have|has)(?:n't| not) (?:yet |really )?(?:been )?(?:decided|agreed|settled|worked out|figured out)"
    r"|(?:still (?:need|have)|yet) to (?:be )?(?:decide|agree|settle|work out|figure out|determine)d?"
    r"|no decision (?:yet|was)|not (?:yet )?decided|undecided|TBD|to be (?:decided|determined)"
    r"|(?:we (?:still )?(?:don't|do not) (?:yet )?know(?: yet)?|nobody knows|(?:is|'s) unclear)"
    r" (?:whether|if|who|how|which|when|why)|remains to be seen|^question:",
    "lesson": r"(?:we|I|team)(?:'ve| have| has)? (?:also )?(?:learn(?:ed|t)|discovered|found out)"
    r"(?! (?:about|from|it|a lot|something|certain|some)\b)|we reali[sz]ed that|taught us|root cause"
    r" (?:is|was)"
    r"|lessons?(?: learn(?:ed|t))?(?: here)?(?::| is| was| from)|takeaways?(?::| is| was)"
    r"|(?:turns|turned) out,? (?:that|the|we|our)|in (?:hindsight|retrospect)|^(?:TIL|learn(?:ed|t|ing):)"
    r"|next time,? we (?:should|must|need)"
    r"|we should(?: not|n't)? have (?:\w{3,}ed|done|known|made|run|kept|taken|told|written)",
    "decision": r"(?:decided|agreed|opted) (?:not )?(?:to|that|on|against|for|we)|voted (?:to|against)"
    r"|(?<!that )(?:we|team|board|committee)(?:'ve| have| has)? (?:all |also )?"
    r"(?:decided|agreed|chose|chosen|approved|rejected|ruled out|settled on)|(?:it's|that's) (?:decided"
    r"|settled)"
    r"|^(?:decision|decided|agreed|resolved):|decision (?:is|was)(?: to| that|:)"
    r"|^from now on|from now on,? (?:we|all|every)|(?:we will|we'll) .{3,80} from now on"
    r"|(?:let's|we'll|we will|we're (?:gonna|going to)|we are going to) (?:just |definitely )?"
    r"(?:go (?:with|for)|stick (?:with|to))|we(?:'re| are) (?:just |definitely )?"
    r"(?:going (?:with|for)|sticking (?:with|to)|switching to|dropping)",
    "chore": r"by hand|manual(?:ly| (?:work|step|process|task|entry|copy|export|check|update)\w*)|tedious"
    r"|copy(?:ing)?(?: and |-| & | )past\w+|re-?(?:typ|key|enter)(?:e|es|ed|ing|s)?|repetitive (?:work"
    r"|task)s?"
    r"|(?:spend|spent|wast|los[et])\w* (?:\w+ ){0,3}(?:hours?|minutes|(?:morning|afternoon|day)s?) "
    r"(?:\w+ing|on|every|a|again)|(?:I|we) (?:\w+ ){2,9}one by one"
    r"|(?:takes|took|eats|ate|costs? (?:me|us)) (?:\w+ ){0,3}(?:hours?|(?:morning|afternoon)s?)"
    rf"|ha(?:ve|s|d) to .{{0,80}}{_OFTEN}|{_OFTEN},? (?:I|we) (?:still )?have to",
    "request": r"(?:customers?|users?|clients?|people|shops?|buyers?|everyone|team|staff)"
    r" (?:\w+ ){0,2}(?:ask(?:s|ed|ing)? (?:us )?(?:whether|if|about)|request(?:s|ed|ing)?)"
    r"|(?:customers?|users?|clients?|buyers?) (?:really |also |still )?(?:wants?|wanted|would (?:like|love))"
    r"|keeps? asking|(?<!be )(?:asks|asked|asking) (?:us )?(?:again )?for|feature requests?|requests? for"
    r"|(?:I|we) (?:really )?wish|(?:I|we)(?:'d| would) (?:really )?love (?:an?|to (?:have|see|be able))"
    r"|would be (?:really |so )?(?:great|helpful|useful|nice) (?:to have|if)|is there (?:a|any) way to"
    r"|(?:please|(?:can|could) you) (?:please )?(?:add|support|offer)"
    r"|we (?:(?:really|badly) need an?|need (?:a|some) (?:better )?(?:way|tool))",
    "pain": r"complain\w*|frustrat\w+|annoy\w+|irritat\w+|painful\w*|a (?:real |huge |big )?(?:pain|hassle)"
    r"|nightmare|headache|struggl\w+|fed up|sick of|tired of|driv\w+ \w+ (?:mad|crazy|nuts)|bottleneck"
    rf"|(?:keeps?|kept|always|constantly|often|still) (?:on )?(?:{_FAULT}|get\w* (?:stuck|lost))\w*"
    rf"|(?:{_FAULT}|broke|fell|froze|went down|lost)\w* (?:\w+ ){{0,5}}"
    rf"(?:again|twice|all the time|constantly|whenever|{_OFTEN})"
    r"|(?:is|are|was|were|'s) (?:\w+ )?"
    r"(?:broken(?! up| down| into)|flaky|failing|unreliable|unusable|confusing|slow|too complicated"
    r"|down again)"
    r"|(?:too|so) slow|t(?:akes?|ook|aking) (?:forever|ages|(?:far |way )?too long)"
    r"|crashe[sd]|times out|timed out|(?:hard|difficult|impossible) to (?:use|find|read|learn|log in)"
    r"|(?:doesn't|does not|won't|can't|cannot|couldn't) (?:load|sync|connect|log ?in|print|upload|access)"
    r"|waste of time|time.consuming|(?:having|had|have) (?:trouble|problems|issues) (?:with|\w+ing)",
    "risk": r"risk(?:s|y)?|danger\w*|jeopard\w+|threat\w*|worr(?:y|ied|ies)|concerns?|concerned"
    r" (?:about|that)"
    r"|(?:could|might|may|will|would|going to|likely to) (?:\w+ )?"
    r"(?:delay|slip|miss|fail|block|derail|overrun|run out|push back|hold up|be (?:late|delayed))"
    r"|(?:might|may|will) not (?:make|be ready|arrive|finish)|won't (?:make|be ready|arrive|finish)"
    r"|behind schedule|slipping|running late",
}
# Weaker signs. They serve where something else, such as recurrence, must confirm the line.
_HINTS: dict[Kind, str] = {
    "chore": r"automat(?:e|ing)|(?:is|still) (?:\w+ )?manual|(?:eats|takes|took) (?:up )?(?:half|all|most)"
    rf"|(?:I|we) .{{0,80}}{_OFTEN}|{_OFTEN},? (?:I|we)|(?:I|we) keep \w+ing|had to .{{0,80}}(?:again|times)",
    "request": r"(?:can|could) we (?:please )?(?:get|have|add) an?|(?:wants?|would like|needs?) an?"
    r"|still no|there(?:'s| is) no way to|(?:is|are) missing",
    "pain": rf"(?:{_FAULT}|broke|fell|froze)(?:s|es|e?d|ing|ped|med)?|flaky|outdated|out of date|hates?"
    r"|problems?|bugs?|errors?|stuck|block(?:ed|s|ing)|kicked (?:off|out)|confus\w+|slow(?:ly|er)?|a mess"
    r"|(?:doesn't|does not|didn't|isn't|not|stopped) work(?:ing)?|(?:can't|cannot|couldn't) (?:find"
    r"|open|see)",
}
_HEADINGS: dict[Kind, str] = {
    "decision": r"(?:key )?decisions?(?: made| taken)?|decided|agreed|resolutions",
    "lesson": r"(?:key )?(?:lessons?(?: learn(?:ed|t))?|learnings|takeaways)|what we learn(?:ed|t)",
    "open question": r"(?:open|unresolved|outstanding) (?:questions?|issues|points)|questions|parking lot",
    "chore": r"chores|toil|manual (?:work|steps)",
    "request": r"(?:feature |customer )?requests|wish ?list",
    "pain": r"pain(?:s| points)|problems|complaints|frustrations|what went (?:wrong|badly)",
    "risk": r"risks?(?: and \w+)?|concerns",
}
_DENIED = re.compile(
    r"(?i)(?:\b(?:no|not|never|nobody|none|without|if|unless|whether|once|until|used to|stopped)|n't)"
    r" (?:[\w']+ ){0,3}$"
)
_OVER = re.compile(r"(?i)\b(?:any ?more|no longer|(?:is|was|been|now) (?:fixed|solved|automated))\b")
_SUPPOSED = re.compile(r"(?i)^if\b|(?:\b(?:would|might|may|could|suppose|imagine)|'d)\b(?! you)[^,.;]*$")
_LIST_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)]) ")
_SMALL_PRINT = re.compile(
    r"(?i)to unsubscribe|your (?:address book|inbox,)|safe.sender|intended recipient|e-?mail transmission"
    r"|received this .{0,30}in error|(?:viewing|reading) this e-?mail"
)
_NOTHING = re.compile(r"(?i)\W*(?:none|nothing|n/a|no \w+)\b.{0,20}")


def cue(text: str, kind: Kind, *, hints: bool = False) -> re.Match[str] | None:
    """Find a phrase of this kind that the text asserts: not one that it denies, supposes or asks about."""
    text = text.replace("’", "'")
    asks = text.rstrip().endswith("?") and kind not in ("open question", "request")
    if asks or (kind in ("pain", "chore", "risk") and _OVER.search(text)):
        return None
    for match in _pattern(kind, hints).finditer(text):
        before = text[max(match.start() - 60, 0) : match.start()]
        # Risks and wishes are suppositions by nature.
        supposed = kind not in ("risk", "request", "open question") and _SUPPOSED.search(before)
        if not (supposed or _DENIED.search(before)):
            return match
    return None


def kind_of(text: str, kinds: Sequence[Kind], *, hints: bool = False) -> Kind | None:
    """Return the first of these kinds that the text has a cue for, or else a hint of."""
    found = next((kind for kind in kinds if cue(text, kind)), None)
    # A cue that is denied or supposed settles it: "nobody complains that it falls off".
    if found or not hints or any(_pattern(kind, False).search(text) for kind in kinds):
        return found
    return next((kind for kind in kinds if cue(text, kind, hints=True)), None)


def kinds_of(lines: Sequence[Line], kinds: Sequence[Kind], *, hints: bool = False) -> list[Kind | None]:
    """Return each line's kind, from the heading of its list or else from its own words."""
    found: list[Kind | None] = []
    section = None
    for line in lines:
        written = line.label + line.text
        listed = _LIST_ITEM.match(written)
        if not listed:
            title = written.strip("#*_: ").lower()
            section = next((kind for kind in kinds if re.fullmatch(_HEADINGS[kind], title)), None)
        if not is_statement(line) or (section and not listed) or _NOTHING.fullmatch(line.text):
            found.append(None)
        else:
            found.append(section or kind_of(written.replace("*", "").lstrip("-+• "), kinds, hints=hints))
    return found


def is_statement(line: Line) -> bool:
    """Headings, quoted replies and the small print of mail say nothing of their own."""
    return not ((line.label + line.text).lstrip().startswith(("#", ">")) or _SMALL_PRINT.search(line.text))


@cache
def _pattern(kind: Kind, hints: bool) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{(_HINTS if hints else _CUES)[kind]})(?!(?<=\w)\w)", re.IGNORECASE)
