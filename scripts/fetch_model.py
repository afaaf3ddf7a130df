"""Downloads the embedding model into a folder, in the way that Hangar does."""

import os
import sys
from pathlib import Path

from copilot_hangar.core.meaning.model_files import MeaningError, ModelFiles

folder = Path(sys.argv[1])
os.environ["HF_HOME"] = str(folder / "hub")  # Not the real home folder.
try:
    ModelFiles(folder, may_download=True).fetch()
except MeaningError as error:
    sys.exit(str(error))
