"""Lines of code that deserve a look first. They only order the hunks."""

import re
from typing import NamedTuple

from facts.source import Source

# Names that a claim about code may use although the cited lines do not.
TERMS = (
    "SQL TLS SSL HTTP HTTPS URL API XSS CSRF SSRF CORS HTML JSON YAML XML JWT DoS RCE CPU IO OS DB ID UTC "
    "None Null True False Python JavaScript Unicode Exception TypeError KeyError IndexError ValueError "
    "AttributeError ZeroDivisionError NullPointerException"
)


class Hazard(NamedTuple):
    weight: int
    pattern: str
    # Whether it is a shell command, which a config file can hold too.
    in_config: bool = False


_SQL = r"(?:SELECT\b.{1,200}\bFROM|INSERT INTO|UPDATE \w+ SET|DELETE FROM)\b"
HAZARDS = (
    # SQL built from variables.
    Hazard(
        9,
        rf"(?i:{_SQL}).{{0,200}}(?:[=<>]|(?i:LIKE)) ?"
        rf"(?:'?%?[$#]?\{{[\w.\[\]]+\}}|'?\" ?[+.] ?[\w$]|'?%s'?\" ?% )",
    ),
    # Certificate checks switched off.
    Hazard(
        8,
        r"\bverify ?= ?False|InsecureSkipVerify: ?true|ssl\.CERT_NONE"
        r"|_create_unverified_context\(|\bcurl .{0,200}(?:-k|--insecure)\b|StrictHostKeyChecking[= ]no",
    ),
    # The same in Node.
    Hazard(8, r"rejectUnauthorized: ?false"),
    # A command run in a shell.
    Hazard(8, r"\bshell ?= ?True"),
    # A command built from variables.
    Hazard(8, r"\bos\.(?:system|popen)\((?![\"'][^\"']*[\"']\))|\bexec(?:Sync)?\(`.{0,200}\$\{"),
    # Text run as code.
    Hazard(8, r"(?<![\w.])(?<!def )(?:eval|exec)\([a-z_$]"),
    # Formats that can run code when loaded.
    Hazard(
        7,
        r"\b(?:pickle|marshal)\.loads?\(|\byaml\.(?:unsafe_load\(|load\((?:[^,\n]*\)|.*=yaml\.(?:Unsafe)?Loader))|\bunserialize\(\$",
    ),
    # An empty variable makes this the root folder.
    Hazard(7, r"\brm -(?:rf|fr) \"?\$\{?\w+\}?\"?/", in_config=True),
    # A script from the internet.
    Hazard(6, r"\b(?:curl|wget) [^|]{1,200}\| ?(?:sudo )?(?:ba)?sh\b", in_config=True),
    # A variable written into a page as HTML.
    Hazard(6, r"\.innerHTML ?\+?= ?(?:[a-z]|`.{0,200}\$\{)|dangerouslySetInnerHTML="),
    # A password hash that is quick to crack.
    Hazard(6, r"(?i:\b(?:md5|sha1)\(.{0,60}passw)"),
    # A file that any user can change.
    Hazard(5, r"\bchmod (?:-R )?0?777\b|\bchmod\(.{0,100}0o?777", in_config=True),
    # A swallowed exception.
    Hazard(4, r"\bexcept(?: (?:Base)?Exception(?: as \w+)?)?:\s+pass\b|\bcatch ?(?:\(\w*\) ?)?\{\s*\}"),
)
_CHECK = r"\b(?:if|unless|guard|assert|raise|throw)\b"
LOST_CHECK = 5
_DELICATE = r"(?i)auth|passw|token|secret|permission|crypt|delete|drop |lock|thread|exec|query|payment|price"


def hazard_weight(source: Source, index: int) -> int:
    """Return the weight of the worst hazard that starts on a line, outside comments and strings."""
    row = source.lines[index].text
    following = "".join(line.text for line in source.lines[index + 1 : index + 2])
    if len(row) > 400 or row.lstrip().startswith(("#", "//", "*", "--")):
        return 0
    is_config = source.title.endswith((".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf"))
    for hazard in HAZARDS:
        match = (hazard.in_config or not is_config) and re.search(hazard.pattern, f"{row}\n{following[:400]}")
        if match and match.start() < len(row):
            opening = row[: match.start()]
            quoted = opening.count('"') % 2 or opening.count("'") % 2 or " # " in opening
            if hazard is HAZARDS[0] or not quoted:
                return hazard.weight
    return 0


def lost_check_weight(removed: str, added: str) -> int:
    return LOST_CHECK if len(re.findall(_CHECK, removed)) > len(re.findall(_CHECK, added)) else 0


def delicacy(text: str) -> float:
    """Score from 0 to under 1 how much a hunk deals with things where a slip is costly."""
    mentions = len(re.findall(_DELICATE, text))
    return mentions / (mentions + 3)
