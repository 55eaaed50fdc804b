"""VAULT SECONDS: print each link that obsidiantools finds broken, as JSON; null if the time runs out."""

import json
import os
import sys
import threading
from pathlib import Path


def give_up() -> None:
    print("null", flush=True)
    os._exit(0)


limit = threading.Timer(float(sys.argv[2]), give_up)
limit.start()
try:
    from obsidiantools.api import Vault

    # Without `gather`, which reads the text once more and is not needed for links.
    vault = Vault(Path(sys.argv[1])).connect(attachments=True)
    links = [(note, name) for name in vault.nonexistent_notes for note in vault.get_backlinks(name)]
    print(json.dumps(links))
finally:
    limit.cancel()
