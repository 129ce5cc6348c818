"""The exports of sites and programs that threadlab knows, and reads with no option.

`table` has an entry for each. `entry` says what an entry holds, and reads JSON by it. `files` reads
the exports that are not one JSON document.
"""
