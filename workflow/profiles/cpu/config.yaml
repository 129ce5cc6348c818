cores: all
# threadlab takes a lock of its own, which cannot go stale.
nolock: true
rerun-incomplete: true
scheduler: greedy
