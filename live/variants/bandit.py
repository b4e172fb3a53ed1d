"""Remember which patterns were accepted for which kind of element.

Invariant: the store gives advice and decides nothing. Only an accept is recorded, as half a win.
"""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from live.variants.stores import read_store, write_store
from scopekit.design_space.events import now
from scopekit.transaction.files import locked, private_folder

VERSION = "38.0"
ACCEPT_WEIGHT = 0.5  # A developer's choice counts for less than a result from real users.
MAX_ADVICE = 5


class Arm(BaseModel):
    model_config = ConfigDict(extra="allow")

    component_type: str
    variant_pattern_hash: str
    label: str | None = None
    alpha: int | float = Field(default=2, gt=0)
    beta: int | float = Field(default=8, gt=0)
    count: int = 0
    prior_class: str = "design_arm"
    last_source: str | None = None
    last_observed: str | None = None

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)


class Arms(BaseModel):
    model_config = ConfigDict(extra="allow")

    schema_version: str = VERSION
    generated_at: str | None = None
    arms: list[Arm] = []


def pattern_hash(component_type: str, pattern: str) -> str:
    """32-bit FNV-1a over UTF-16 code units, as JavaScript readers of the store compute it."""
    value = 0x811C9DC5
    units = f"{component_type}::{pattern}".encode("utf-16-be")
    for at in range(0, len(units), 2):
        value = (value ^ int.from_bytes(units[at : at + 2])) * 0x01000193 & 0xFFFFFFFF
    return f"{value:08x}"


def record_accept(root: str, component_type: str, pattern: str) -> None:
    identity = (component_type, pattern_hash(component_type, pattern))
    with locked(root, "design-arms"):
        store = _read(root)
        arm = next((arm for arm in store.arms if (arm.component_type, arm.variant_pattern_hash) == identity), None)
        if arm is None:
            arm = Arm(component_type=component_type, variant_pattern_hash=identity[1], label=pattern)
            store.arms.append(arm)
        arm.alpha += ACCEPT_WEIGHT
        arm.count += 1
        arm.last_source = "dev_time"
        arm.last_observed = store.generated_at = now()
        private_folder(root, "telemetry")
        write_store(_path(root), store)


def advice(root: str, component_type: str) -> list[dict[str, Any]]:
    """The patterns that did best for this kind of element, best first."""
    arms = (arm for arm in _read(root).arms if arm.component_type == component_type and arm.label)
    best = sorted(arms, key=lambda arm: -arm.mean)[:MAX_ADVICE]
    return [{"pattern": arm.label, "mean": round(arm.mean, 3), "count": arm.count} for arm in best]


def _read(root: str) -> Arms:
    return read_store(_path(root), Arms, VERSION) or Arms()


def _path(root: str) -> Path:
    return Path(root, ".design", "telemetry", "design-arms.json")
