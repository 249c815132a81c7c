"""Annotated corpora to documents and back. Other corpora's conventions end here."""
