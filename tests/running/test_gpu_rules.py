"""The code of every rule that asks for a GPU, on a real one and on a stand-in."""

from contextlib import nullcontext

import pytest
import torch
from in_process import jobs_behind, run_job, run_with
from stand_in_gpu import CARD, StandInGpu, on_card

from threadlab.encoders.device import pick_device
from threadlab.registry.encoders import encoders_in
from threadlab.registry.parameters import load_settings
from threadlab.running.dry_run import all_jobs

# What the `paper` scale does otherwise: it trains every layer of an encoder, in parts of a batch.
FINE_TUNING = [
    f"derailment.{model}.{setting}"
    for model in ("hierarchical", "concatenation")
    for setting in ("trainable_layers=2", "training.accumulation=2", "training.epochs=1", "seeds=1")
]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda there, here: there + here,
        lambda there, here: torch.cat([there[:1] * 2, here]),
        lambda there, here: torch.nn.Linear(2, 1).to(CARD)(here),
        lambda there, here: torch.nn.Linear(2, 1)(there),
        lambda there, here: here[there.long()],
        lambda there, here: there.numpy(),
    ],
)
def test_the_stand_in_refuses_a_tensor_that_was_not_moved(mistake):
    with StandInGpu():
        here = torch.ones(2)
        there = here.to(CARD)
        assert (there.device, here.device.index) == (CARD, None)
        assert (there[here.long()] * torch.tensor(2)).cpu().numpy().tolist() == [2, 2]
        assert on_card(torch.ones(2, device=there.device))
        with pytest.raises((RuntimeError, TypeError), match="GPU"):
            mistake(there, here)


@pytest.fixture(params=["stand-in", "cuda"])
def gpu(request, monkeypatch):
    """A context in which jobs have the GPU, and a count of the work that it has done."""
    if request.param == "cuda":
        if not torch.cuda.is_available():
            pytest.skip("needs a GPU")
        return nullcontext(), lambda: torch.cuda.memory_stats().get("allocation.all.allocated", 0)
    # Modules import this function by name, so its body is what is replaced.
    monkeypatch.setattr(pick_device, "__code__", (lambda: torch.device("cpu", 1)).__code__)
    return (mode := StandInGpu()), lambda: mode.calls


@pytest.mark.slow
@pytest.mark.parametrize(("target", "changes"), [("all", []), ("derailment", FINE_TUNING)])
def test_every_rule_that_asks_for_a_gpu_works_on_it(gpu, target, changes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    in_torch = [f"{key}.precision=fp32" for key, _ in encoders_in(load_settings("sample"))]
    jobs = all_jobs(run_with("sample", [*in_torch, *changes]), [target])
    context, work_done = gpu
    kinds = {}
    for job in sorted(jobs, key=lambda job: job.name):
        if job.options.gpu:
            kinds.setdefault((job.rule, frozenset(call.function for call in job.call.calls())), job)
    idle = set()
    wanted = [path for first in kinds.values() for path in first.outputs.values()]
    for job in jobs_behind(jobs, wanted):
        before = work_done()
        with context:
            run_job(job)
        if job.options.gpu and work_done() == before:
            idle.add(job.name)
    assert {"forecaster", "craft", "pretrain_structure"} <= {rule for rule, _ in kinds}
    assert not idle
