"""The `drafts` section."""

from core.config.brief import Address
from core.config.fields import Location, Section


class DraftsConfig(Section):
    # STATE/drafts when left out.
    folder: Location | None = None
    # By the name that meetings use for a person.
    addresses: dict[str, Address] = {}
