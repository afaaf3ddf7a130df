"""Turns matching by meaning on for a benchmark, and waits until every turn is embedded."""

from __future__ import annotations

import json
import time
from pathlib import Path

from copilot_hangar.core.hangar import Hangar


def embed_everything(hangar: Hangar, model: Path | None) -> None:
    config = hangar.locations.config_file
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(f"rerank_model = {json.dumps(str(model or ''))}", "utf-8")
    hangar.meaning.files().fetch()
    started = time.process_time()
    hangar.meaning.catch_up(lambda done, total: None)
    print(f"embedded in {time.process_time() - started:.0f} CPU seconds")
