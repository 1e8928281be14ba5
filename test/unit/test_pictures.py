"""The page of --html, its diff, and --emit=dot."""

import html
import json
import os
import random
import re
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from hlo_opt.authoring.page import diff, recording
from hlo_opt.authoring.page.diff import Listing, align, compare

EXAMPLE = Path(__file__).parents[2] / "examples" / "transformer.mlir"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")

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


def data():
    text = Path("page.html").read_text()
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text)[1])


def browse(fragment):
    """The body of page.html once its script has run, without the scripts."""
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync enable-logging=stderr dump-dom"
    flags += " virtual-time-budget=5000" + " no-sandbox" * (os.geteuid() == 0)
    command = [CHROMIUM, *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={Path('profile').resolve()}"]
    command += [f"{Path('page.html').resolve().as_uri()}#{fragment}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert "CONSOLE" not in done.stderr  # An exception, or something that the policy refused.
    return done.stdout.partition("<body>")[2].partition('<script id="data"')[0]


def words(dom):
    return html.unescape(re.sub("<[^>]*>", "", dom))


def listing(*ops):
    return Listing("\n".join(["func.func @f(%arg0: f32, %arg1: f32) {", *ops, "}"]))


def chain(ops):
    return listing(*(f"%{i + 1} = {op} %{i}" for i, op in enumerate(ops)))


def test_renumbering_is_no_change_even_if_every_line_repeats():
    layer = ["dot", "add", "tanh", "add"]
    found = compare(chain(["copy", *layer] * 500), chain(layer * 500))
    assert (found.removed, found.added, found.rewired) == (500, 0, 500)


def test_swapped_operands_are_a_change():
    found = compare(listing("%0 = sub %arg0, %arg1"), listing("%7 = sub %arg1, %arg0"))
    [row] = [row for row in found.rows if row.kind != "same"]
    assert [row.after.text[start:end] for start, end in row.after.marks] == ["%arg1", "%arg0"]


def test_a_percent_sign_in_a_string_is_no_value():
    assert compare(listing('print "%a"'), listing('print "%b"')).added == 1


def test_alignment_pairs_equal_lines_in_order():
    rng = random.Random(0)
    for _ in range(500):
        a, b = (rng.choices("abcde", k=rng.randrange(30)) for _ in range(2))
        pairs = align(a, b)
        assert all(a[i] == b[j] for i, j in pairs)
        assert all(i < k and j < m for (i, j), (k, m) in pairwise(pairs))
        assert bool(pairs) == bool(set(a) & set(b))


def test_a_diff_accounts_for_what_it_leaves_out(monkeypatch):
    before, after = chain(["a"] * 50 + ["b"] * 30 + ["a"] * 50), chain(["a"] * 100)
    rows = compare(before, after).rows
    assert sum(row if isinstance(row, int) else 1 for row in rows) == len(before.lines)
    monkeypatch.setattr(diff, "MAX_ROWS", 12)
    found = compare(before, after)
    assert len(found.rows) == 1 + 12
    assert found.omitted == found.removed + found.rewired - 10


def test_the_page_agrees_with_the_report_and_leaves_the_output_alone(cli):
    plain = cli(EXAMPLE, "--precompile")
    assert cli(EXAMPLE, "--precompile", "--html=page.html", "--report=report.json") == plain
    steps = data()["steps"]
    rules = [rule for step in steps for rule in step["rules"].values()]
    statistics = cli(EXAMPLE, "--precompile", "--mlir-pass-statistics").err
    fired = [(name, int(n)) for n, name in re.findall(r"\(S\) +(\d+) (\S+)", statistics)]
    assert sorted((rule["name"], rule["count"]) for rule in rules) == sorted(fired)
    assert max(len(rule["samples"]) for rule in rules) == recording.MAX_FIRINGS
    assert f'"flops": {steps[-1]["cost"]["flops"]}' in Path("report.json").read_text()


def test_an_op_with_a_second_user_is_drawn_as_kept(cli, program):
    text = program.read_text().replace("-> tensor<2xf32>", "-> (tensor<2xf32>, tensor<2xf32>)")
    program.write_text(text.replace("return %1 :", "return %1, %0 : tensor<2xf32>,"))
    cli(program, "--simplify", "--html=page.html")
    [rule] = data()["steps"][0]["rules"].values()
    before, after = rule["samples"][0]["graphs"]
    assert [(box["op"], box["role"], box["inputs"]) for box in before] == [
        ("negate", "removed", [1]),
        ("negate", "kept", [2]),
        ("argument 0", "kept", []),
        ("func.return", "kept", [0, 1]),
    ]
    assert [box["op"] for box in after] == ["argument 0", "func.return"]


def test_weights_are_left_out(cli, program):
    program.write_text(f"""
    func.func @main() {{
      %0 = stablehlo.constant dense<{list(range(77700, 77740))}> : tensor<40xi32>
      %1 = stablehlo.constant dense<{list(range(77700, 77740))}> : tensor<40xi32>
      %2 = stablehlo.constant dense_resource<w> : tensor<40xi8>
      stablehlo.custom_call @use(%0, %1, %2) {{has_side_effect = true}}
        : (tensor<40xi32>, tensor<40xi32>, tensor<40xi8>) -> ()
      return
    }}
    {{-# dialect_resources: {{ builtin: {{ w: "0x01000000{"ABCD" * 20}" }} }} #-}}
    """)
    assert cli(program, "--simplify", "--legalize-constants", "--html=page.html").code == 0
    assert data()["steps"][0]["diff"]["removed"] == 1
    assert not re.search("77701|ABCDABCD", json.dumps(data()))


@pytest.mark.parametrize("faulty", ["raises", "breaks", "rule-breaks"])
def test_a_failed_pass_ends_the_page(cli, program, faulty):
    arguments = program, "--load-plugin=faulty.py", f"--pipeline=cse,{faulty},simplify"
    outcome = cli(*arguments, "--html=page.html")
    first, failed, unreached = data()["steps"]
    assert outcome.code == 1 and first["cost"]["ops"] == 2
    assert failed["failed"] and faulty in failed["messages"][0][1]
    assert failed["messages"][0][1] in outcome.err
    assert unreached["cost"] is None and not unreached["failed"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["other.mlir", "--output-dir=out", "--html=page.html"], 2, "shows one program"),
        (["--split-input-file", "--html=page.html"], 2, "shows one program"),
        (["--html=in.mlir"], 2, "would replace the input"),
        (["--html=in.mlir/page.html"], 1, "cannot write in.mlir/page.html"),
    ],
)
def test_a_page_that_cannot_be_made_is_refused(cli, program, arguments, code, message):
    shutil.copy(program, "other.mlir")
    outcome = cli(program, *arguments)
    assert outcome.code == code and message in outcome.err
    assert program.read_text() == Path("other.mlir").read_text()


@needs_chromium
def test_a_browser_shows_the_input_as_text(cli):
    source = Path("<b>'\"\x1b\u202e.mlir")
    source.write_text(AWKWARD)
    assert cli(source, "--simplify", "--html=page.html").code == 0
    assert "content=\"default-src 'none';" in Path("page.html").read_text()
    dom = browse("step=1")
    assert f'@"{MARKUP}\\01\\1B"' in words(dom) and "<b>'\"\\u001b\\u202e.mlir" in words(dom)
    assert "<img" not in dom and dom.count('<td class="removed">') == 2


@needs_chromium
def test_keys_lead_through_every_view_in_a_browser(cli, monkeypatch):
    monkeypatch.setattr(recording, "MAX_FIRINGS", 2)
    pipeline = "--pipeline=precompile,raises,cse"
    cli(EXAMPLE, "--load-plugin=faulty.py", pipeline, "--html=page.html")
    steps = data()["steps"]
    samples = [s for step in steps for rule in step["rules"].values() for s in rule["samples"]]
    # The policy would refuse this script, which presses keys and notes what each view holds.
    tour = """<script>(async () => {
      const seen = [];
      const press = (key) => new Promise((done) => {
        const before = location.hash;
        addEventListener("hashchange", () => done(true), { once: true });
        dispatchEvent(new KeyboardEvent("keydown", { key }));
        if (location.hash === before) done(false);
      });
      while (await press("j")) {
        while (await press("n")) {
          const view = document.querySelector("main");
          if (view.innerHTML.includes("NaN,")) console.error("not laid out", location.hash);
          seen.push(view.querySelectorAll("svg .box").length);
        }
      }
      document.querySelector("aside").append(`boxes: ${seen.reduce((a, b) => a + b)}.`);
    })()</script>"""
    page = Path("page.html")
    page.write_text(re.sub("<meta http-equiv.*", "", page.read_text()) + tour)
    shown = words(browse(""))
    assert f"boxes: {sum(len(g) for s in samples for g in s['graphs'] or [])}." in shown
    assert "This step did not run" in shown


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
