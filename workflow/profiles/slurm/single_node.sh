#!/usr/bin/env bash
# Runs the sample through a private single-node Slurm on 127.0.0.1, and compares every prediction
# and score with those of a local run. Needs root, and Debian's slurmctld, slurmd, slurm-client and
# munge. It leaves the system's own Slurm and munge alone.
set -euo pipefail
cd "$(dirname "$0")/../../.."
checkout=$PWD
./reproduce sample

work=$(mktemp -d)
chmod 755 "$work"
mkdir "$work"/{bin,state,spool,run}
# Before any Slurm command: without a configuration, a client searches the network for one.
# Snakemake's executor clears SLURM_CONF before it calls srun, so each client gets a wrapper.
export SLURM_CONF=$work/slurm.conf
for client in sacct sacctmgr sbatch scancel scontrol sinfo squeue srun; do
    printf '#!/usr/bin/env bash\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v $client)" \
        >"$work/bin/$client"
    chmod +x "$work/bin/$client"
done
export PATH=$work/bin:$PATH
cat >"$SLURM_CONF" <<CONF
ClusterName=threadlab
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=10000
PartitionName=all Nodes=localhost Default=YES
CONF
trap 'scancel --me || true; kill $(jobs -p) 2>/dev/null; wait' EXIT
mungekey --create --keyfile="$work/munge.key"
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed" >"$work/munged.log" 2>&1 &
sleep 1
slurmctld -D >"$work/slurmctld.log" 2>&1 &
slurmd -D -N localhost >"$work/slurmd.log" 2>&1 &
echo "Slurm's logs and the run are in $work."
timeout 60 bash -c 'until sinfo -h -o %T 2>/dev/null | grep -qx idle; do sleep 1; done'

cd "$work/run"
env -u THREADLAB_CACHE "$checkout/.venv/bin/threadlab" reproduce sample -- --profile slurm \
    --slurm-no-account --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2 \
    --config gpus=0
for part in predictions scores; do
    diff -r -x run.json -x '.*' "$checkout/results/sample/report/$part" "results/sample/report/$part"
done
echo "Every prediction and score is the same through Slurm, byte for byte."
