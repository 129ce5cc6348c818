"""Machines that are unlike ours: clusters, and cards that torch cannot use."""

import os

import pytest
import torch

from threadlab.cli import main
from threadlab.commands.reproduce import _check_gpu
from threadlab.core.places import keep_caches_writable
from threadlab.learning.layers import Sequences
from threadlab.learning.recurrent import GRU, BiLSTM
from threadlab.running.hardware import encoding_threads, gpus
from threadlab.running.record import hardware


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_account_without_a_home_gets_no_folder_named_tilde(monkeypatch, tmp_path):
    monkeypatch.setattr(os.path, "expanduser", lambda path: path)
    monkeypatch.setattr(os, "environ", {})
    keep_caches_writable()
    assert os.environ["XDG_CACHE_HOME"] == f"{tmp_path}/results/shared/cache/libraries"
    assert not list(tmp_path.iterdir())


def test_a_slurm_job_uses_all_the_threads_that_it_was_granted(monkeypatch):
    asked = encoding_threads(12, scheduling=True)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", str(asked))
    for visible in (asked, 64):
        assert encoding_threads(visible, scheduling=False) == asked == 6


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a torch that has no GPU")
def test_a_card_that_torch_cannot_use_stops_the_paper_scale_and_is_not_recorded(
    tmp_path, monkeypatch, capsys
):
    (listing := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: Tesla K80'\n")
    listing.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert main(["reproduce", "paper"]) == 1
    assert "cannot use it" in (message := capsys.readouterr().err)
    assert "driver 580" in message
    assert hardware()["gpu"] is None
    _check_gpu("cpu")
    assert "uses the CPU" in capsys.readouterr().err
    assert gpus() == []


@pytest.mark.parametrize("layer", [GRU, BiLSTM])
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_recurrent_layers_keep_their_states_in_fp32_under_autocast(layer, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    network, inputs = layer(4, 4).to(device), torch.ones(6, 4, device=device)
    sequences = Sequences([2, 4], inputs.device)
    with torch.autocast(device, torch.bfloat16):
        mixed = network(inputs.bfloat16(), sequences)
    torch.testing.assert_close(mixed, network(inputs, sequences), atol=0.02, rtol=0)
