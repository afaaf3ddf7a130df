"""Fuzzes every parser, starting from the samples. Needs `pip install atheris`.

python tests/fuzz_parsers.py -max_total_time=300
"""

import random
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["copilot_hangar"]):
    from support.damage import mistype, read_every_way

SAMPLES = Path(__file__).parent / "data/samples"


def mutate(content, max_size, seed):
    """Byte-level changes alone rarely leave valid JSON of the wrong shape."""
    if seed % 2:
        return mistype(content, random.Random(seed))[:max_size]
    return atheris.Mutate(content, max_size)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as scratch:
        for number, path in enumerate(SAMPLES.rglob("*")):
            if path.suffix in (".jsonl", ".json", ".yaml") and path.name != "expected.json":
                Path(corpus, str(number)).write_bytes(path.read_bytes())
        arguments = [
            *sys.argv,
            "-max_len=36000",
            f"-artifact_prefix={tempfile.gettempdir()}/",
            corpus,
        ]
        atheris.Setup(
            arguments, lambda content: read_every_way(content, Path(scratch)), custom_mutator=mutate
        )
        atheris.Fuzz()
