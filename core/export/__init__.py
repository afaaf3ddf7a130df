"""Writing history to Markdown and JSON files, in the forms that Copilot Scribe uses."""
