"""Readers of MeSH, OMOP, UMLS and a site's own terms."""
