"""The page of --html: its diff, its data, and what a user does with it in a browser."""

import base64
import gzip
import json
import random
import re
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from test_pictures import AWKWARD, MARKUP

from hlo_opt.authoring.page import recording
from hlo_opt.authoring.page.diff import Text, align, compare

EXAMPLE = Path(__file__).parents[2] / "examples" / "transformer.mlir"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = "gpu quic background-networking component-update sync"

MODEL = """\
func.func @main(%x: tensor<2xf32> {my.role = "tokens"}, %n: tensor<i32>) -> tensor<2xf32> {
  %first = stablehlo.negate %x : tensor<2xf32>
  %second = stablehlo.negate %first : tensor<2xf32>
  %a = call @helper(%second) : (tensor<2xf32>) -> tensor<2xf32>
  %b:2 = stablehlo.while(%i = %n, %v = %a) : tensor<i32>, tensor<2xf32>
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %w = stablehlo.sine %v : tensor<2xf32> loc("block/attention"("net.py":7:1))
    stablehlo.return %i, %w : tensor<i32>, tensor<2xf32>
  }
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %s = stablehlo.reduce(%b#1 init: %zero) applies stablehlo.add across dimensions = [0]
    : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  %r = stablehlo.broadcast_in_dim %s, dims = [] : (tensor<f32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
func.func private @helper(%y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.tanh %y : tensor<2xf32>
  return %0 : tensor<2xf32>
}
"""
PLUGIN = """
from jaxlib.mlir import ir
from hlo_opt import register_pass, walk, warn

@register_pass("edit")
def edit(module):
    for op in walk(module):
        for name in [name for name in op.attributes if name.startswith("next.")]:
            op.attributes[name.removeprefix("next.")] = op.attributes[name]

@register_pass("grumble")
def grumble(module):
    for number in range(150):
        warn(f"grumble {number}", at=walk(module)[2])

@register_pass("miscompile")
def miscompile(module):
    first, second = walk(module)[2:4]
    second.operands[0] = first.operands[0]
"""


def data():
    text = Path("page.html").read_text()
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text)[1])


def unpack(packed):
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def function(*ops):
    return "\n".join(["func.func @main(%x: tensor<2xf32>) {", *ops, "return", "}"])


def listing(*ops):
    return Text(["func.func @f(%arg0: f32, %arg1: f32) {", *ops, "}"])


def chain(ops):
    return listing(*(f"%{i + 1} = {op} %{i}" for i, op in enumerate(ops)))


def test_renumbering_is_no_change_even_if_every_line_repeats():
    layer = ["dot", "add", "tanh", "add"]
    assert compare(chain(["copy", *layer] * 500), chain(layer * 500)).rows == f"={'-~===' * 500}="


def test_swapped_operands_are_a_change():
    found = compare(listing("%0 = sub %arg0, %arg1"), listing("%7 = sub %arg1, %arg0"))
    assert (found.rows, found.rewired) == ("=~=", [[1, 2]])


def test_swapped_operands_are_marked_in_a_line_that_changed_too():
    found = compare(listing("%0 = sub %arg0, %arg1"), listing("%7 = sub %arg1, %arg0 {fast}"))
    assert (found.rows, found.rewired) == ("=!=", [[1, 2]])


def test_swapped_operands_are_a_change_even_if_both_producers_changed():
    before = listing("%0 = a", "%1 = b", "%2 = sub %0, %1")
    assert compare(before, listing("%0 = c", "%1 = d", "%2 = sub %1, %0")).rows == "=!!~="
    assert compare(before, listing("%0 = c", "%1 = d", "%2 = sub %0, %1")).rows == "=!!=="


def test_a_moved_constant_does_not_change_its_users():
    before = listing("%0 = a", "%1 = b", "%c = one", "%2 = sub %1, %c")
    assert (
        compare(before, listing("%c = one", "%0 = a", "%1 = b", "%2 = sub %1, %c")).rows
        == "=+==-=="
    )


def test_a_percent_sign_in_a_string_is_no_value():
    assert compare(listing('print "%a"'), listing('print "%b"')).rows == "=!="


def test_alignment_pairs_equal_lines_in_order():
    rng = random.Random(0)
    for _ in range(500):
        a, b = (rng.choices("abcde", k=rng.randrange(30)) for _ in range(2))
        pairs = align(a, b)
        assert all(a[i] == b[j] for i, j in pairs)
        assert all(i < k and j < m for (i, j), (k, m) in pairwise(pairs))
        assert bool(pairs) == bool(set(a) & set(b))


def test_the_page_agrees_with_the_report_and_leaves_the_output_alone(cli):
    plain = cli(EXAMPLE, "--optimize", "--mlir-pass-statistics")
    assert cli(EXAMPLE, "--optimize", "--html=page.html", "--report=report.json").out == plain.out
    steps = data()["steps"]
    rules = [rule for step in steps for rule in step["rules"].values()]
    fired = [(name, int(n)) for n, name in re.findall(r"\(S\) +(\d+) (\S+)", plain.err)]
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
      %1 = stablehlo.constant dense_resource<w> : tensor<40xi8>
      %2 = stablehlo.constant dense_resource<__elided__> : tensor<40xi8>
      return
    }}
    {{-# dialect_resources: {{ builtin: {{ w: "0x01000000{"ABCD" * 20}" }} }} #-}}
    """)
    assert cli(program, "--html=page.html").code == 0
    text = "\n".join(unpack(data()["programs"][0])["lines"])
    assert re.findall(r"dense\S*", text) == [
        "dense<...>",
        "dense_resource<w>",
        "dense_resource<__elided__>",
    ]
    assert "ABCD" not in text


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


@pytest.fixture(scope="module")
def tab():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        flags = [f"--disable-{flag}" for flag in FLAGS.split()]
        tab = playwright.chromium.launch(executable_path=CHROMIUM, args=flags).new_page()
        tab.set_default_timeout(20_000)
        expect.set_options(timeout=20_000)
        yield tab


@pytest.fixture
def browse(tab, cli, program):
    """Runs hlo-opt on a file or a text, and opens its page."""
    problems = []  # Exceptions, and whatever the content security policy refused.
    note = lambda problem: problems.append(str(problem))  # noqa: E731
    tab.on("pageerror", note)
    tab.on("console", note)
    Path("tools.py").write_text(PLUGIN)

    def run(source, *arguments, code=0, at="", width=1400):
        if isinstance(source, str):
            program.write_text(source)
        path = program if isinstance(source, str) else source
        outcome = cli(path, "--load-plugin=tools.py", *arguments, "--html=page.html")
        assert outcome.code == code, outcome.err
        tab.set_viewport_size({"width": width, "height": 600})
        tab.goto(f"{Path('page.html').resolve().as_uri()}#{at}")
        return tab

    yield run
    tab.remove_listener("pageerror", note)
    tab.remove_listener("console", note)
    assert problems == []


def choose(page, text):
    """Clicks a box of the graph, which must then be its centre."""
    page.locator(".box", has_text=text).first.click()
    expect(page.locator(".box.chosen")).to_contain_text(text)


def test_search_covers_the_program_before_and_after(browse):
    page = browse(MODEL, "--simplify")
    page.keyboard.press("/")
    expect(page.get_by_label("Search")).to_be_focused()
    for query, found in {
        "op:tanh": ["tanh"],
        "%1": ["%1 = stablehlo.negate", "call @helper(%1)"],
        "%zero": ["constant"],
        "type:i1": ["compare"],
        "attr:tokens op:argument": ['%arg0: tensor<2xf32> {my.role = "tokens"}'],
        'attr:"dimensions = [0]"': ["reduce"],
        "attr:f32 op:sine": [],
        "loc:Attention": ["sine"],
        "loc:in.mlir:2": ["%0 = stablehlo.negate"],
        "negate": ["%0 =", "%1 ="],
    }.items():
        page.get_by_label("Search").fill(query)
        expect(page.locator(".results .entry")).to_have_text(
            [re.compile(re.escape(x)) for x in found]
        )
    expect(page.locator(".tabs a")).to_have_text(["Before2 found", "After0 found"])
    page.get_by_role("link", name="After").click()
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_label("Search").fill("%r")
    expect(page.locator(".box.chosen")).to_contain_text("broadcast_in_dim")


def test_the_graph_is_walked_through_calls_and_regions_with_no_pipeline(browse):
    page = browse(MODEL)
    page.locator(".results .entry", has_text="%1 = stablehlo.negate").click()
    into_the_callee = "argument of @helper", "tanh", "return of @helper", "call @helper"
    for text in (*into_the_callee, "argument of while do", "sine"):
        choose(page, text)
    expect(page.locator(".explorer header")).to_contain_text("func @main \u203a while \u203a sine")
    expect(page.locator(".details")).to_contain_text("block/attention ← net.py:7:1")
    for text in ("return of while do", "%3 i32, 2xf32", "reduce"):
        choose(page, text)
    page.go_back()
    expect(page.locator(".box.chosen")).to_contain_text("while")


def test_the_search_and_the_graph_work_from_the_keyboard(browse):
    page = browse(MODEL, at="program=0&q=negate")
    expect(page.get_by_label("Search")).to_be_focused()
    for keys, centre in [
        ("ArrowDown ArrowDown Enter", "%1 2xf32"),
        ("g ArrowUp Enter", "%0 2xf32"),
        ("ArrowUp Enter", "%arg0"),
        ("ArrowDown ArrowDown Enter", "%1 2xf32"),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        expect(page.locator(".box.chosen")).to_contain_text(centre)


def test_each_of_thousands_of_users_can_be_reached(browse):
    users = [f"%{i} = stablehlo.sine %x : tensor<2xf32>" for i in range(2000)]
    page = browse(function(*users), at="program=0&q=op:argument")
    page.locator(".box", has_text="1,995 more").click()
    expect(page.locator(".box", has_text="%9 ")).to_be_visible()
    expect(page.locator(".box")).to_have_count(8)
    page.get_by_text("Users (2,000)").click()
    page.locator("details > div").last.scroll_into_view_if_needed()
    page.locator(".details .entry", has_text="%1999 =").click()
    expect(page.locator(".box.chosen")).to_contain_text("%1999")


def test_changed_large_constants_and_the_ends_of_long_lines_are_shown(browse):
    def edited(name, write):
        old, new = (write([*range(39), last]) for last in (1, 2))
        return f"{{{name} = {old}, next.{name} = {new}}}"

    def constant(type, write=str):
        values = edited("value", lambda numbers: f"dense<{write(numbers)}> : tensor<40x{type}>")
        return f'"stablehlo.constant"() {values} : () -> tensor<40x{type}>'

    nested = edited("a", lambda numbers: f"{{w = dense<{numbers}> : tensor<40xi8>}}")
    long = edited("a", lambda numbers: f'"{"so " * 400}end{numbers[-1]}{" on" * 400}"')
    calls = [f"stablehlo.custom_call @f() {each} : () -> ()" for each in (nested, long)]
    bf16 = constant("bf16", lambda numbers: [float(n) for n in numbers])
    page = browse(function(constant("i32"), bf16, *calls), "--pipeline=edit", at="step=1")
    checksum = re.compile("^[0-9a-f]{12}$")
    expect(page.locator(".removed mark")).to_have_text([checksum] * 3 + ["end1"])
    expect(page.locator(".added mark")).to_have_text([checksum] * 3 + ["end2"])
    line = page.locator(".line.added").last
    expect(line).not_to_contain_text("so " * 400)
    line.get_by_role("button").first.click()
    expect(line).to_contain_text("so " * 400 + "end2")


def test_every_row_of_a_long_diff_can_be_opened(browse):
    kept = [
        f"stablehlo.custom_call @kept{i}() {{has_side_effect = true}} : () -> ()" for i in range(60)
    ]
    dead = [f"%{i} = stablehlo.sine %x : tensor<2xf32>" for i in range(3300)]
    page = browse(function(*kept, *dead), "--pipeline=cse", at="step=1")
    shown = page.locator(".line.after", has_text="@kept")
    expect(shown).to_have_count(2)
    page.get_by_role("button", name="last 20").click()
    expect(shown).to_have_count(22)
    page.get_by_role("button", name="Show 40 unchanged lines").click()
    expect(shown).to_have_count(60)
    page.locator(".diff > div").last.scroll_into_view_if_needed()
    page.locator(".line.removed", has_text="%3299 =").get_by_role("link").click()
    expect(page.locator(".box.chosen")).to_contain_text("%3299")


def test_a_diff_has_one_column_below_900_pixels(browse):
    page = browse(MODEL, "--simplify", at="step=1", width=900)
    lines = page.locator(".line:visible")
    for width, columns in ((900, 2), (899, 1)):
        page.set_viewport_size({"width": width, "height": 600})
        expect(lines.filter(has_text="func.func @main")).to_have_count(columns)
        assert len(set(lines.evaluate_all("all => all.map(line => line.offsetLeft)"))) == columns


def test_the_overview_has_failed_gates_before_all_the_warnings(browse, program):
    page = browse(program, "--pipeline=grumble", "--max-ops=1", "--forbid=negate", code=1)
    expect(page.locator(".outcome")).to_have_text("Failed · 2 errors · 150 warnings")
    messages = page.locator(".messages > div > .message")
    expect(messages.nth(0)).to_contain_text("negate is forbidden")
    expect(messages.nth(1)).to_contain_text("over the budget of 1")
    page.locator(".messages > div").last.scroll_into_view_if_needed()
    messages.filter(has_text="grumble 149 in grumble").get_by_text("in.mlir:2:8").click()
    expect(page.locator(".box.chosen")).to_contain_text("%0 2xf32")


def test_the_overview_has_a_failed_check(browse, program):
    check = "--check-equivalence", "--engine=interpreter", "--save-inputs=inputs.npz"
    page = browse(program, "--pipeline=miscompile", *check, code=3)
    expect(page.locator(".outcome")).to_contain_text("The results differ")
    expect(page.locator(".messages")).to_contain_text("miscompile")


def test_a_failed_pass_ends_the_page(browse, program):
    faulty = "rule-breaks"  # It leaves a module that cannot be printed.
    page = browse(program, "--load-plugin=faulty.py", f"--pipeline=cse,{faulty},simplify", code=1)
    expect(page.locator(".outcome")).to_contain_text(f"{faulty} did not finish")
    page.locator(".message.error").get_by_role("link", name=faulty).click()
    expect(page.get_by_text("This step failed")).to_be_visible()
    expect(page.locator(".message.error")).to_contain_text(f"pass '{faulty}'")
    page.keyboard.press("j")
    expect(page.get_by_text("This step did not run")).to_be_visible()


def test_a_chosen_firing_is_in_view(browse):
    page = browse(EXAMPLE, "--simplify", at="step=1")
    page.get_by_role("link", name="Firings").click()
    for width, index in ((1400, 3), (700, 2)):
        page.set_viewport_size({"width": width, "height": 600})
        rule = page.get_by_label("Rules").get_by_role("link").nth(index)
        rule.click()
        expect(page.locator(".firings h2")).to_contain_text(rule.locator(".name").inner_text())
        for part in (rule, page.locator(".firings h2"), page.locator(".sides .box").first):
            expect(part).to_be_in_viewport()
    heading = page.locator(".firings h2").inner_text()
    page.keyboard.press("p")
    expect(page.locator(".firings h2")).not_to_have_text(heading)
    expect(page.locator(".sides .box").first).to_be_in_viewport()


def test_the_input_stays_text(browse):
    source = Path("<b>'\"\x1b\u202e.mlir")
    source.write_text(AWKWARD)
    page = browse(source, "--simplify", "--forbid=custom_call", code=1)
    assert "content=\"default-src 'none';" in Path("page.html").read_text()
    expect(page.locator("#name")).to_have_text("<b>'\"\\u001b\\u202e.mlir")
    for key, part in (("k", ".message"), ("j", ".diff"), ("g", ".graph")):
        page.keyboard.press(key)
        expect(page.locator(part)).to_contain_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)
