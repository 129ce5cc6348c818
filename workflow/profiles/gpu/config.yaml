cores: all
nolock: true
rerun-incomplete: true
scheduler: greedy
# One job per device; each job then claims a free one for itself. The launcher raises this to the
# number of devices that it finds.
resources:
  gpu: 1
