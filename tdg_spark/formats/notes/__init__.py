"""Users' files of notes to records."""
