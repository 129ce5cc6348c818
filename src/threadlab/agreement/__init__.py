"""Agreement detection, after Rosenthal and McKeown (2015)."""
