"""The int8 export: where it is kept, when it is made again, and what using it imports."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
import torch
from onnx import TensorProto, helper, numpy_helper

from threadlab.core.places import PACKAGE, cache_root
from threadlab.encoders import export, precision
from threadlab.encoders.frozen import FrozenEncoder
from threadlab.encoders.int8_network import thread_count
from threadlab.encoders.quantization import quantize
from threadlab.encoders.runtime import open_session
from threadlab.errors import ThreadlabError

TEXTS = ["Yes.", "Why do you keep ignoring the winter survey?"]
ENCODING = """
import sys
import threadlab.derailment.encoding, threadlab.encoders.vectors
from threadlab.encoders.frozen import FrozenEncoder
from threadlab.encoders.settings import EncoderSettings
vector = FrozenEncoder(EncoderSettings.model_validate_json(sys.argv[1])).embed(["the bus lane"])
print(vector.tobytes().hex(), "torch" in sys.modules or "transformers" in sys.modules)
"""
WATCHING = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0].startswith("onnxruntime"):
        print(os.environ["ORT_DISABLE_TELEMETRY"])
sys.addaudithook(watch)
import threadlab.encoders.int8_network
"""


def test_telemetry_is_off_before_the_one_import_of_onnx_runtime():
    importing = re.compile(r"^\s*(import|from) onnxruntime", re.MULTILINE)
    files = [file.name for file in PACKAGE.rglob("*.py") if importing.search(file.read_text())]
    assert files == ["runtime.py"]
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    printed = subprocess.check_output([sys.executable, "-c", WATCHING], env=environment, text=True)
    assert set(printed.split()) == {"1"}


def test_of_two_jobs_that_start_at_once_one_exports_and_the_other_imports_no_torch(tiny):
    command = [sys.executable, "-c", ENCODING, tiny.at("int8").model_dump_json()]
    jobs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    vectors, heavy = zip(*(job.communicate()[0].split() for job in jobs), strict=True)
    assert sorted(heavy) == ["False", "True"]
    assert vectors[0] == vectors[1]


@pytest.mark.parametrize("damage", ["changed", "cut", "killed"])
def test_a_damaged_or_unfinished_export_is_made_again_the_same(tiny, damage):
    vectors = FrozenEncoder(tiny.at("int8")).embed(TEXTS)
    [file] = cache_root().glob("exports/*/*")
    content = file.read_bytes()
    file.write_bytes(content[:-1] + b"!" if damage == "changed" else content[:999])
    if damage == "killed":
        (file.parent / "staging").mkdir()
        file.rename(file.parent / "staging/partial")
    assert np.array_equal(FrozenEncoder(tiny.at("int8")).embed(TEXTS), vectors)
    assert list(file.parent.iterdir()) == [file]
    assert file.read_bytes() == content


@pytest.mark.parametrize(("outlier", "in_int8"), [(1, True), (3000, False)])
def test_a_wide_layer_stays_in_fp32_only_if_rounding_would_ruin_it(outlier, in_int8):
    random = np.random.default_rng(0)
    table, weight = (random.normal(size=shape).astype(np.float32) for shape in [(9, 64), (64, 8)])
    table[0, 0] *= outlier
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "ids"], ["wide"]),
            helper.make_node("MatMul", ["wide", "weight"], ["states"]),
        ],
        "one layer",
        [helper.make_tensor_value_info("ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(table, "table"), numpy_helper.from_array(weight, "weight")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    quantize(model, [ids := np.arange(9)])
    assert any(node.op_type == "MatMul" for node in model.graph.node) != in_int8
    [found] = open_session(model.SerializeToString()).run(None, {"ids": ids[None]})
    np.testing.assert_allclose(found[0], table @ weight, atol=0.5)


@pytest.mark.parametrize(("native", "expected"), [(True, "bf16"), (False, "fp32")])
def test_auto_is_int8_on_a_cpu_and_never_on_a_gpu(monkeypatch, native, expected):
    monkeypatch.setattr(precision.shutil, "which", lambda program: program)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: native)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert precision.frozen_precision("auto") == expected
    assert precision.frozen_precision("int8") == "int8"
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert precision.frozen_precision("auto") == "int8"


@pytest.mark.parametrize("factor", [-1, np.nan])
def test_an_export_that_rounding_has_spoilt_is_refused_and_not_kept(tiny, monkeypatch, factor):
    def spoiling(graph, examples):
        quantize(graph, examples)
        for tensor in graph.graph.initializer:
            if "LayerNorm.weight" in tensor.name:
                spoilt = numpy_helper.to_array(tensor) * np.float32(factor)
                tensor.CopyFrom(numpy_helper.from_array(spoilt, tensor.name))

    monkeypatch.setattr(export, "quantize", spoiling)
    with pytest.raises(ThreadlabError, match=r"rounding moves its vectors.*`precision` to fp32"):
        FrozenEncoder(tiny.at("int8"))
    assert not list(cache_root().glob("exports/*/*"))


def test_the_threads_are_the_jobs_or_else_all_cores(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert thread_count() == 3
    monkeypatch.delenv("OMP_NUM_THREADS")
    assert thread_count() == os.process_cpu_count()
