"""The rule for where a prompt may go."""

import ipaddress
from urllib.parse import urlsplit


def require_loopback(url: str) -> str:
    """Return the server's base URL, or raise ValueError unless it is plain HTTP to this machine."""
    parts = urlsplit(url.strip())
    host = parts.hostname or ""
    if parts.scheme != "http" or "@" in parts.netloc or not is_loopback(host):
        raise ValueError(
            "prompts go only to plain HTTP on loopback: write the address like http://127.0.0.1:8080"
        )
    # Rebuilt from the checked parts, so that no other parser can read another host into it.
    address = f"[{host}]" if ":" in host else host
    return f"http://{address}:{parts.port or 80}{parts.path.rstrip('/').removesuffix('/v1')}"


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
