"""From a note's graph to its dated events, and from those to a patient's timeline."""
