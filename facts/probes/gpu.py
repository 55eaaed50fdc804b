"""Graphics cards: NVIDIA through nvidia-smi, AMD through sysfs, Apple through ioreg."""

import plistlib
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from core.config import Config
from core.config.probes import GpuProbe
from core.fact import Fact, Level
from facts.probes.programs import output_of
from facts.probes.shared import Unknown, level_of, size

CARDS = Path("/sys/class/drm")
MEBIBYTE = 2**20


@dataclass(frozen=True)
class Card:
    model: str
    # None for whatever this card does not report.
    degrees: float | None
    busy: float | None
    used: float | None
    total: float | None


def gpu(probe: GpuProbe, config: Config) -> list[Fact]:
    if shutil.which("nvidia-smi"):
        cards = _nvidia(probe.timeout)
    else:
        cards = _apple(probe.timeout) if sys.platform == "darwin" else _amd()
    if not cards:
        raise Unknown("no GPU was found (for an NVIDIA card, nvidia-smi must be on the PATH)")
    return [_fact(probe, card) for card in cards]


def _fact(probe: GpuProbe, card: Card) -> Fact:
    parts = []
    level: Level = "OK"
    if card.degrees is not None:
        level = level_of(card.degrees, probe.warn, probe.fail)
        parts.append(f"{card.degrees:.0f} °C")
    if card.busy is not None:
        parts.append(f"{card.busy:.0f}% busy")
    if card.used is not None:
        parts.append(size(card.used) + (f" of {size(card.total)}" if card.total else "") + " in use")
    if not parts:
        return Fact(probe.name, "UNKNOWN", f"{card.model} gives no readings")
    return Fact(probe.name, level, f"{card.model}: {', '.join(parts)}")


def _nvidia(timeout: float) -> list[Card]:
    query = "--query-gpu=name,temperature.gpu,utilization.gpu,memory.used,memory.total"
    cards = []
    for line in output_of(["nvidia-smi", query, "--format=csv,noheader,nounits"], timeout).splitlines():
        if line.count(",") < 4:
            raise Unknown(f"nvidia-smi says: {line}")
        model, degrees, busy, used, total = line.rsplit(",", 4)
        cards.append(
            Card(model, _number(degrees), _number(busy), _number(used, MEBIBYTE), _number(total, MEBIBYTE))
        )
    return cards


def _amd() -> list[Card]:
    def read(device: Path, pattern: str, scale: float = 1) -> float | None:
        return next((_number(file.read_text(), scale) for file in device.glob(pattern)), None)

    return [
        Card(
            f"AMD {device.parent.name}",
            read(device, "hwmon/hwmon*/temp1_input", 0.001),
            read(device, "gpu_busy_percent"),
            read(device, "mem_info_vram_used"),
            read(device, "mem_info_vram_total"),
        )
        for device in sorted(file.parent for file in CARDS.glob("card*/device/mem_info_vram_total"))
    ]


def _apple(timeout: float) -> list[Card]:
    listing = output_of(["/usr/sbin/ioreg", "-a", "-r", "-d", "1", "-c", "IOAccelerator"], timeout)
    cards = []
    for entry in plistlib.loads(listing.encode()) if listing.strip() else []:
        readings = entry.get("PerformanceStatistics", {})
        busy, used = readings.get("Device Utilization %"), readings.get("In use system memory")
        cards.append(Card(str(entry.get("model", "GPU")), None, busy, used, None))
    return cards


def _number(text: str, scale: float = 1) -> float | None:
    try:
        return float(text) * scale
    except ValueError:
        return None
