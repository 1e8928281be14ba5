"""The graph of --emit=dot."""

import json
import re
import shutil
import subprocess

import pytest

MARKUP = "</script><img src=x><!--<script>&amp;$data"
AWKWARD = rf"""
func.func @"f\22\5C\0A{MARKUP}"(%x: tensor<2xf32>) -> tensor<2xf32> {{
  %0 = stablehlo.custom_call @"{MARKUP}\01\1B"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = stablehlo.negate %0 : tensor<2xf32>
  %2 = stablehlo.negate %1 : tensor<2xf32>
  return %2 : tensor<2xf32>
}}
"""
LOOP = """
func.func @main(%x: tensor<i32>, %go: tensor<i1>) -> (tensor<i32>, tensor<complex<f32>>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %z = stablehlo.constant dense<(1.0, 2.0)> : tensor<complex<f32>>
  %0:2 = stablehlo.while(%i = %x, %p = %go) : tensor<i32>, tensor<i1>
  cond { stablehlo.return %p : tensor<i1> }
  do {
    %1 = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %1, %p : tensor<i32>, tensor<i1>
  }
  return %0#0, %z : tensor<i32>, tensor<complex<f32>>
}
"""


def test_dot_has_clusters_and_edges_across_them(cli, program):
    program.write_text(LOOP)
    text = cli(program, "--emit=dot").out
    assert re.findall(r'subgraph cluster\d+ { label="(.*)"', text) == [
        r"func.func \"main\"",
        "stablehlo.while, region 0",
        "stablehlo.while, region 1",
    ]
    names = dict(re.findall(r'  (n\d+) \[label="([^"\\]*)', text))
    edges = {(names[a], names[b], c) for a, b, c in re.findall(r"(n\d+) -> (n\d+) ?(.*);", text)}
    assert ("stablehlo.constant dense<1>", "stablehlo.add", "") in edges
    assert ("stablehlo.while", "func.return", '[label="#0"]') in edges
    assert ("stablehlo.return", "stablehlo.while", "[style=dashed]") in edges


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not on PATH")
def test_graphviz_shows_the_input_as_text(cli, program):
    program.write_text(AWKWARD)
    assert cli(program, "-o", "out.dot").code == 0
    done = subprocess.run(["dot", "-Tjson", "out.dot"], capture_output=True, text=True, check=True)
    drawn = [op.get("text") for x in json.loads(done.stdout)["objects"] for op in x["_ldraw_"]]
    assert not done.stderr
    assert f'stablehlo.custom_call "{MARKUP}\\01\\1B"' in drawn
    assert rf'func.func "f\22\\\0A{MARKUP}"' in drawn


def test_a_graph_never_replaces_its_program(cli, program):
    outcome = cli(program, "--emit=dot", "--in-place")
    assert outcome.code == 2 and "cannot be read back" in outcome.err
    assert program.read_text().startswith("func.func")
