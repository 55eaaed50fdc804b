"""Where browsers keep their bookmarks."""

import configparser
import os
from contextlib import suppress
from pathlib import Path

CHROME_FILES = ("Bookmarks", "AccountBookmarks")
LIVE_FILES = (*CHROME_FILES, "places.sqlite", "Bookmarks.plist")

_MAC = "Library/Application Support"
_CHROME_HOMES = (
    f"{_MAC}/Google/Chrome",
    f"{_MAC}/Chromium",
    f"{_MAC}/BraveSoftware/Brave-Browser",
    f"{_MAC}/Microsoft Edge",
    f"{_MAC}/Vivaldi",
    f"{_MAC}/Arc/User Data",
    ".config/google-chrome",
    ".config/chromium",
    ".config/BraveSoftware/Brave-Browser",
    ".config/microsoft-edge",
    ".config/vivaldi",
    "snap/chromium/common/chromium",
    ".var/app/com.google.Chrome/config/google-chrome",
    ".var/app/org.chromium.Chromium/config/chromium",
    ".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser",
)
_FIREFOX_HOMES = (
    f"{_MAC}/Firefox",
    ".mozilla/firefox",
    ".config/mozilla/firefox",
    "snap/firefox/common/.mozilla/firefox",
    ".var/app/org.mozilla.firefox/.mozilla/firefox",
)


def find_stores() -> list[Path]:
    """Return the bookmark files of every browser profile in the user's home."""
    home = Path.home()
    stores = [home / "Library/Safari/Bookmarks.plist"]
    for folder in _CHROME_HOMES:
        for name in CHROME_FILES:
            stores += [home / folder / "Default" / name, *sorted((home / folder).glob(f"Profile */{name}"))]
    for folder in _FIREFOX_HOMES:
        stores += [profile / "places.sqlite" for profile in _firefox_profiles(home / folder)]
    return [store for store in dict.fromkeys(stores) if os.path.isfile(store)]  # noqa: PTH113 - never raises


def is_live(store: Path) -> bool:
    """Whether this is a browser's own file, as opposed to an export."""
    return store.name in LIVE_FILES


def _firefox_profiles(folder: Path) -> list[Path]:
    profiles = configparser.ConfigParser(interpolation=None, strict=False)
    with suppress(configparser.Error, UnicodeError):
        profiles.read(folder / "profiles.ini", encoding="utf-8-sig")
    return [folder / section["Path"] for section in profiles.values() if "Path" in section]
