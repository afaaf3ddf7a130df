"""Writing history to HTML pages, and to Markdown and JSON in the forms of Copilot Scribe."""
