"""One encoder pass over a note; heads tag spans and rank their parents."""
