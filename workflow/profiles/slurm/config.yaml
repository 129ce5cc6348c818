# ./reproduce -- --profile slurm
# Each rule asks for its own memory, run time, threads and GPU. Add --config gpus=0 where the
# cluster has no GPUs, and --default-resources slurm_account=A slurm_partition=P where it needs them.
executor: slurm
jobs: 32
nolock: true
rerun-incomplete: true
scheduler: greedy
# Outputs can take a while to show on a shared file system.
latency-wait: 60
# sacct needs accounting, which not every cluster has.
slurm-status-command: squeue
