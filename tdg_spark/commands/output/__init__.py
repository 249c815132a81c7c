"""What the commands print: timelines, progress, summaries and failures."""
