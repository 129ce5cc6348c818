"""From a raw comment to words: markup, quotations, sentences and lexicons."""
