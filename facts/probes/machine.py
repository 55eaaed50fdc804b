"""Disk, memory and load."""

import os
from pathlib import Path

import psutil

from core.config import Config
from core.config.probes import DiskProbe, LoadProbe, MemoryProbe
from core.fact import Fact
from core.text.phrases import count
from facts.probes.shared import Unknown, level_of, size, worst

FSTAB = Path("/etc/fstab")
# Whatever is below one of these is meant to be on a disk of its own.
MOUNT_FOLDERS = [Path("/mnt"), Path("/media"), Path("/run/media"), Path("/Volumes")]


def disk(probe: DiskProbe, config: Config) -> list[Fact]:
    path = (probe.path or config.vault).resolve(strict=True)
    if _is_unmounted(path, probe):
        hint = "" if probe.mount else " (for a plain folder, set `mount: false`)"
        raise Unknown(f"nothing is mounted at {path}{hint}")
    usage = psutil.disk_usage(str(path))
    if not usage.total:
        raise Unknown(f"{path} reports no size")
    levels = [level_of(usage.percent, probe.warn, probe.fail)]
    text = f"{usage.percent:.0f}% used, {size(usage.free)} free of {size(usage.total)}"
    status = os.statvfs(path)
    inodes = 100 * (1 - status.f_ffree / status.f_files) if status.f_files else 0
    if inodes >= probe.warn:
        levels.append(level_of(inodes, probe.warn, probe.fail))
        text += f"; {inodes:.0f}% of inodes used"
    return [Fact(probe.name, worst(levels), text)]


def _is_unmounted(path: Path, probe: DiskProbe) -> bool:
    """Whether the free space at `path` would be that of the disk underneath an absent mount."""
    # The table also lists bind mounts, which `ismount` cannot see.
    mounts = {Path(partition.mountpoint) for partition in psutil.disk_partitions(all=True)}
    mount = next(place for place in (path, *path.parents) if place in mounts or os.path.ismount(place))
    if mount == path or probe.mount is False:
        return False
    between = [place for place in (path, *path.parents) if mount in place.parents]
    meant = {*_fstab_mount_points(), *MOUNT_FOLDERS}
    # A new vault is empty too, and the vault writer knows whether this one should be.
    is_empty = probe.path is not None and path.is_dir() and next(path.iterdir(), None) is None
    return bool(probe.mount) or is_empty or not meant.isdisjoint(between)


def _fstab_mount_points() -> list[Path]:
    lines = FSTAB.read_text(errors="replace").splitlines() if FSTAB.exists() else []
    rows = [line.partition("#")[0].split() for line in lines]
    return [Path(row[1].replace(r"\040", " ")) for row in rows if len(row) > 1]


def memory(probe: MemoryProbe, config: Config) -> list[Fact]:
    ram = psutil.virtual_memory()
    text = f"{ram.percent:.0f}% used, {size(ram.available)} available of {size(ram.total)}"
    if swapped := psutil.swap_memory().used:
        text += f"; {size(swapped)} in swap"
    return [Fact(probe.name, level_of(ram.percent, probe.warn, probe.fail), text)]


def load(probe: LoadProbe, config: Config) -> list[Fact]:
    average, cores = os.getloadavg()[2], os.cpu_count() or 1
    text = f"{average:.1f} over 15 minutes, on {count(cores, 'core')}"
    return [Fact(probe.name, level_of(average / cores, probe.warn, probe.fail), text)]
