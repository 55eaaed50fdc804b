"""Lines of code that deserve a look first. They order the hunks, and are all that a small worker gets."""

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
    # What such a line does, literally enough for an entailment model to check, and why that matters.
    claim: str
    why: str
    # Whether it is a shell command, which a config file can hold too.
    in_config: bool = False


_SQL = r"(?:SELECT\b.{1,200}\bFROM|INSERT INTO|UPDATE \w+ SET|DELETE FROM)\b"
HAZARDS = (
    Hazard(
        9,
        rf"(?i:{_SQL}).{{0,200}}(?:[=<>]|(?i:LIKE)) ?"
        rf"(?:'?%?[$#]?\{{[\w.\[\]]+\}}|'?\" ?[+.] ?[\w$]|'?%s'?\" ?% )",
        "The code puts a variable into the text of a query.",
        "open to SQL injection",
    ),
    Hazard(
        8,
        r"\bverify ?= ?False|InsecureSkipVerify: ?true|ssl\.CERT_NONE"
        r"|_create_unverified_context\(|\bcurl .{0,200}(?:-k|--insecure)\b|StrictHostKeyChecking[= ]no",
        "The code switches certificate verification off.",
        "anyone on the network can pose as the server",
    ),
    Hazard(
        8,
        r"rejectUnauthorized: ?false",
        "The code does not reject unauthorized connections.",
        "anyone on the network can pose as the server",
    ),
    Hazard(8, r"\bshell ?= ?True", "The code runs a command in a shell.", "open to command injection"),
    Hazard(
        8,
        r"\bos\.(?:system|popen)\((?![\"'][^\"']*[\"']\))|\bexec(?:Sync)?\(`.{0,200}\$\{",
        "The code runs a system command.",
        "open to command injection",
    ),
    Hazard(
        8,
        r"(?<![\w.])(?<!def )(?:eval|exec)\([a-z_$]",
        "The code evaluates an expression.",
        "its input can run anything",
    ),
    Hazard(
        7,
        r"\b(?:pickle|marshal)\.loads?\(|\byaml\.(?:unsafe_load\(|load\((?:[^,\n]*\)|.*=yaml\.(?:Unsafe)?Loader))|\bunserialize\(\$",
        "The code deserializes data.",
        "data in this format can run code",
    ),
    Hazard(
        7,
        r"\brm -(?:rf|fr) \"?\$\{?\w+\}?\"?/",
        "The code removes files under a variable path.",
        "an empty variable makes that the root folder",
        in_config=True,
    ),
    Hazard(
        6,
        r"\b(?:curl|wget) [^|]{1,200}\| ?(?:sudo )?(?:ba)?sh\b",
        "The code runs a script from the internet.",
        "the server decides what runs",
        in_config=True,
    ),
    Hazard(
        6,
        r"\.innerHTML ?\+?= ?(?:[a-z]|`.{0,200}\$\{)|dangerouslySetInnerHTML=",
        "The code writes a variable into the page as HTML.",
        "open to cross-site scripting",
    ),
    Hazard(
        6,
        r"(?i:\b(?:md5|sha1)\(.{0,60}passw)",
        "The code hashes a password.",
        "MD5 and SHA-1 are quick to crack",
    ),
    Hazard(
        5,
        r"\bchmod (?:-R )?0?777\b|\bchmod\(.{0,100}0o?777",
        "The code changes permissions to 777.",
        "any user can change the file",
        in_config=True,
    ),
    Hazard(
        4,
        r"\bexcept(?: (?:Base)?Exception(?: as \w+)?)?:\s+pass\b|\bcatch ?(?:\(\w*\) ?)?\{\s*\}",
        "The code passes over an exception.",
        "failures go unseen",
    ),
)
_DELICATE = r"(?i)auth|passw|token|secret|permission|crypt|delete|drop |lock|thread|exec|query|payment|price"


def hazard_at(source: Source, index: int) -> Hazard | None:
    """Return the worst hazard that starts on a line, outside comments and strings."""
    row = source.lines[index].text
    following = "".join(line.text for line in source.lines[index + 1 : index + 2])
    if len(row) > 400 or row.lstrip().startswith(("#", "//", "*", "--")):
        return None
    is_config = source.title.endswith((".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf"))
    for hazard in HAZARDS:
        match = (hazard.in_config or not is_config) and re.search(hazard.pattern, f"{row}\n{following[:400]}")
        if match and match.start() < len(row):
            opening = row[: match.start()]
            quoted = opening.count('"') % 2 or opening.count("'") % 2 or " # " in opening
            if hazard is HAZARDS[0] or not quoted:
                return hazard
    return None


def delicacy(text: str) -> float:
    """Score from 0 to under 1 how much a hunk deals with things where a slip is costly."""
    mentions = len(re.findall(_DELICATE, text))
    return mentions / (mentions + 3)
