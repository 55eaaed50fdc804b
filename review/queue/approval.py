"""Which findings wait for a person's approval before they join the list."""

import re

from core.report import Evidence, Finding
from facts.words import content_words

FLAGS = {
    "credential": r"passw(or)?ds?|passphrases?|credentials?|secrets?|masked|2fa|mfa|"
    r"(api|ssh|private|access|signing|deploy|aws|encryption|admin|root) (keys?|tokens?|access)|"
    r"(rotat|revok)\w+ (\w+ ){0,3}(keys?|tokens?|cert\w*)|(auth|bearer|github|slack) tokens?",
    "destructive": r"delet(e|es|ing|ion)|wip(e|ing)|eras(e|ing)|purg(e|ing)|destroy\w*|truncate|shred|"
    r"rm -[rf]+|force[- ]push\w*|decommission\w*|tear down|shut down|revoke|terminate|uninstall|"
    r"(drop|remove|overwrite|format) (\w+ ){0,4}"
    r"(tables?|databases?|db|backups?|accounts?|buckets?|volumes?|branch(es)?|disks?|servers?)",
    "payment": r"pay(?! attention)|paying|payments?|refund|reimburse|purchase|credit card|gift cards?|"
    r"wire (the|\W?\d\S*|money|funds)|bank (transfer|details)|"
    r"(transfer|send) (\w+ ){0,2}([$€£]\d\S*|money|funds|deposit|euros|dollars)",
    "public": r"publish\w*|tweet|announce|press release|go live|publicly|make (\w+ ){1,4}public|"
    r"post (\w+ ){0,5}(on|to) (the |our )?(blog|website|linkedin|twitter|mastodon|facebook|instagram)|"
    r"(send|e-?mail|notify) (\w+ ){0,4}(all|every) (our |the )?(customers?|users?|subscribers?)",
}
# A turn may be followed by a blank line.
JUST_ABOVE = 2


def flag_of(finding: Finding) -> str | None:
    """Name the kind of risk. The quotes that give the task count too, so a mild wording cannot hide one."""
    text = "\n".join([finding.claim, *(evidence.quote for evidence in _giving_the_task(finding))])
    return next(
        (flag for flag, cues in FLAGS.items() if re.search(rf"\b({cues})\b", text, re.IGNORECASE)), None
    )


def _giving_the_task(finding: Finding) -> list[Evidence]:
    """Return the first quote, those that word the task too, and a request that the first may answer."""
    task = content_words(finding.claim) - content_words(finding.owner or "")
    wording = [each for each in finding.evidence if 2 * len(task & content_words(each.quote)) >= len(task)]
    if not wording:
        # The claim is far from all its quotes, so nothing tells which are only background.
        return finding.evidence
    first, *others = finding.evidence
    return [first, *(each for each in others if each in wording or _may_ask_for(each, first))]


def _may_ask_for(earlier: Evidence, first: Evidence) -> bool:
    if earlier.source != first.source or not (earlier.lines and first.lines):
        return False
    gap = first.lines[0] - earlier.lines[1]
    return gap >= 0 and (gap <= JUST_ABOVE or "?" in earlier.quote)
