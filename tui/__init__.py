"""The Textual app."""

import os

# A change waits for up to two frames, which is 33 ms by default. Textual reads this on import.
os.environ.setdefault("TEXTUAL_FPS", "250")
