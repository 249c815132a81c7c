"""The four temporal link specialists of Cherry et al. 2013. Nothing here needs torch."""
