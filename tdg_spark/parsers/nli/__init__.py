"""The entailment parser of Yao et al. 2023."""
