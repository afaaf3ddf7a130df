"""Building blocks of the panes and dialogs, which know nothing of sessions."""
