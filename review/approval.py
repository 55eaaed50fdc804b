"""Which findings wait for a person's approval before they join the list."""

import re

from core.report import Finding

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


def flag_of(finding: Finding) -> str | None:
    """Name the kind of risk. The quotes count too, so that a mild wording cannot hide one."""
    text = " ".join([finding.claim, *(evidence.quote for evidence in finding.evidence)])
    return next(
        (flag for flag, cues in FLAGS.items() if re.search(rf"\b({cues})\b", text, re.IGNORECASE)), None
    )
