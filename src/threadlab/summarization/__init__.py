"""Extractive summarization of arguments, after Misra et al. (2017)."""
