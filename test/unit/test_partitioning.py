"""`partition` keeps values and effects, and its parts fit their target and stand alone."""

import json
import os
import random
import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest
from commands import posix, tree, write
from generator.properties import Pipeline, Tally, violation
from generator.strategy import build

from hlo_opt import UsageError, optimize
from hlo_opt.check.worker import Worker
from hlo_opt_passes.partitioning.grouping import groups

T = "tensor<4xf32>"
NPU = """
version = 1
ops = ["!stablehlo.sine", "!stablehlo.while", "!stablehlo.case"]
element_types = ["!f64"]
custom_calls = ["npu.*"]
composites = ["npu.*"]
"""
PARTITION, OUTLINE = "partition{target=npu.toml}", "outline-parts{target=npu.toml}"


def main(*lines, head="main"):
    """A function from %x to %r. A line without a type works on T."""
    body = [line if ":" in line or line[-1] in "{}" else f"{line} : {T}" for line in lines]
    text = "\n".join([f"func.func @{head}(%x: {T}) -> {T} {{", *body, f"return %r : {T}", "}\n"])
    return re.sub(r"= (?=[a-z_]+[ (])", "= stablehlo.", text)


CHAIN = main("%a = add %x, %x", "%s = sine %a", "%m = multiply %s, %a", "%r = tanh %m")


@pytest.fixture(autouse=True)
def npu(program):
    write("npu.toml", NPU)


def ops(text):
    """Of each function, in order, with calls by their callees."""
    functions = re.findall(r"(?s)func\.func (?:\w+ )?@(\w+)(.*?)\n  }", text)
    found = r"call (@[\w.]+)|stablehlo\.(?!return|custom_call|token)(\w+)"
    return {name: " ".join(map("".join, re.findall(found, body))) for name, body in functions}


def split(text, pipeline=OUTLINE):
    return ops(optimize(text, pipeline).text)


def has_cycle(needs, group_of):
    order = TopologicalSorter()
    for v, sources in enumerate(needs):
        order.add(group_of[v], *{group_of[u] for u in sources} - {group_of[v]})
    try:
        order.prepare()
    except CycleError:
        return True
    return False


def test_groups_are_ordered_connected_and_as_large_as_can_be():
    for seed in range(300):
        draw = random.Random(seed)
        needs = [draw.sample(range(v), min(v, draw.randint(0, 2))) for v in range(30)]
        is_taken = [draw.random() < 0.65 for _ in needs]
        found = groups(needs, is_taken)
        group_of = {v: n for n, group in enumerate(found) for v in group}
        assert sorted(v for group in found for v in group) == list(range(30))
        edges = [(u, v) for v, sources in enumerate(needs) for u in sources]
        for group in (group for group in found if group[1:]):
            reached = {group[0]}
            for _ in group:
                reached |= {w for e in edges if reached & {*e} for w in e if w in group}
            assert reached == {v for v in group if is_taken[v]} == set(group)
        for u, v in edges:
            assert group_of[u] <= group_of[v]
            if is_taken[u] and is_taken[v] and group_of[u] != group_of[v]:
                merged = {w: group_of[v if n == group_of[u] else w] for w, n in group_of.items()}
                assert has_cycle(needs, merged), seed


def test_generated_programs_keep_their_values():
    """A second run changes nothing, and each part passes check-target."""
    lacking = "add", "select", "slice", "reduce", "transpose", "convert", "while", "case", "if"
    tally, parts = Tally(), 0
    with Worker() as worker:
        for seed in range(6):
            refused = [f"!stablehlo.{op}" for op in random.Random(seed).sample(lacking, 4)]
            write(name := f"t{seed}.toml", f"version = 1\nops = {json.dumps(refused)}")
            text = f"{'partition' if seed % 2 else 'outline-parts'}{{target={name}}}"
            program = build(seed, range(14))
            pipeline = Pipeline(text, keeps_shardings=False)
            assert violation(program, pipeline, worker, tally) is None, seed
            for part in optimize(program.text, text).parts.values():
                optimize(part, f"check-target{{target={name}}}")
                parts += 1
    assert parts > tally.programs > 4 * tally.unchecked.total()


def test_a_path_through_the_host_separates_parts():
    parts = {"npu_0": "add", "npu_1": "multiply tanh"}
    assert split(CHAIN) == {"main": "@npu_0 sine @npu_1", **parts}


def test_small_groups_stay_on_the_host():
    assert split(CHAIN, "partition{target=npu.toml min-ops=2}")["main"] == "add sine @npu_0"


def test_effects_keep_their_order():
    def effect(name):
        return f"stablehlo.custom_call @{name}(%x) {{has_side_effect = true}} : ({T}) -> {T}"

    calls = f"%a = {effect('npu.a')}", f"%h = {effect('host')}", f"%b = {effect('npu.b')}"
    found = split(main(*calls, "%r = add %a, %b"))
    assert found == {"main": "@npu_0 @host @npu_1", "npu_0": "@npu.a", "npu_1": "@npu.b add"}


def test_tokens_and_refused_types_do_not_cross():
    wide, token = "tensor<4xf64>", "!stablehlo.token"
    text = main(
        f"%t = create_token : {token}",
        f"%w = convert %x : ({T}) -> {wide}",
        f"%n = convert %w : ({wide}) -> {T}",
        f'%u = "stablehlo.outfeed"(%n, %t) : ({T}, {token}) -> {token}',
        "%r = tanh %n",
    )
    assert split(text)["npu_0"] == "tanh"


def test_cheap_constants_are_copied_and_a_weight_goes_with_its_only_part():
    def weight(start):
        return f"constant dense<{[float(n) for n in range(start, start + 300)]}>"

    text = main(
        "%c = constant dense<2.0>",
        f"%own = {weight(0)}",
        f"%shared = {weight(1)}",
        *("%a = add %x, %c", "%b = add %a, %own", "%d = add %b, %shared", "%s = sine %d"),
        *("%m = multiply %s, %c", "%r = multiply %m, %shared"),
    )
    assert split(text.replace("<4x", "<300x")) == {
        "main": "constant @npu_0 sine @npu_1",
        "npu_0": "constant constant add add add",
        "npu_1": "constant multiply multiply",
    }


def test_body_of_a_host_loop_is_split_and_counts_for_each_trip():
    i = "tensor<i32>"
    text = main(
        *(f"%c{n} = constant dense<{n}> : {i}" for n in (0, 1, 5)),
        f"%n, %r = while(%i = %c0, %y = %x) : {i}, {T} cond {{",
        f"%go = compare LT, %i, %c5 : ({i}, {i}) -> tensor<i1>",
        "stablehlo.return %go : tensor<i1> } do {",
        *(f"%j = add %i, %c1 : {i}", "%z = multiply %y, %x"),
        f"stablehlo.return %j, %z : {i}, {T} }}",
    )
    result = optimize(text, OUTLINE)
    assert ops(result.text)["npu_0"] == "multiply"
    (partition,) = result.report.partitions
    assert (partition.flops, partition.total_flops) == (20, 31)
    assert [cut.op for cut in partition.cuts] == ["stablehlo.while"]


def test_part_has_the_functions_that_it_needs():
    composite = f'composite "npu.sine" %c {{decomposition = @sine}} : ({T}) -> {T}'
    text = main(f"%c = func.call @kept(%x) : ({T}) -> {T}", f"%k = {composite}", "%r = sine %k")
    text += main("%r = tanh %x", head="kept") + main("%a = abs %x", "%r = sine %a", head="sine")
    (part,) = optimize(
        text.replace("func @k", "func private @k").replace("func @s", "func private @s"), OUTLINE
    ).parts.values()
    assert ops(part) == {"main": "@kept composite", "kept": "tanh", "sine": "abs sine"}
    assert "func.func public @main" in part


def test_parts_outlive_later_passes():
    assert split(CHAIN, f"{PARTITION},inline,optimize,{PARTITION}") == split(CHAIN)


def test_second_target_gets_the_rest_and_leaves_the_first_parts_alone():
    write("my dsp.v2.toml", 'version = 1\nops = ["!stablehlo.dot"]')
    dot = f"%d = dot %x, %x : ({T}, {T}) -> tensor<f32>"
    text = main(dot, f"%b = broadcast_in_dim %d, dims = [] : (tensor<f32>) -> {T}", "%r = sine %b")
    assert split(text, f'{OUTLINE},partition{{target="my dsp.v2.toml"}}') == {
        "main": "@npu_0 @my_dsp_v2_0",
        "npu_0": "dot broadcast_in_dim",
        "my_dsp_v2_0": "sine",
    }


def test_summary_report_and_files(cli):
    write("in.mlir", CHAIN)
    code, _, err = cli("in.mlir", "-p", PARTITION, "--emit-parts=a/b", "--report=r.json")
    assert (code, sorted(tree("a"))) == (0, ["b/npu_0.mlir", "b/npu_1.mlir"])
    assert "in.mlir: 2 parts for npu, with 75.00% of 16 FLOPs" in err
    assert "cut at stablehlo.sine (line 3), beside @npu_0, @npu_1: the target lacks the op" in err
    (partition,) = json.loads(Path("r.json").read_text())["inputs"][0]["partitions"]
    sizes = [(p["bytes_in"], p["argument_bytes"], p["bytes_out"]) for p in partition["parts"]]
    assert sizes == [(16, 16, 16), (32, 0, 16)]
    optimize(Path("in.mlir"), PARTITION, emit_parts="c/b")
    assert tree("c") == tree("a")


@posix
def test_part_replaces_no_input_and_no_other_output(cli):
    write("in.mlir", CHAIN)
    os.link("in.mlir", "npu_1.mlir")
    before = tree(".")
    for flags in (["--emit-parts=."], ["--emit-parts=new", "-o", "new/npu_0.mlir"]):
        code, _, err = cli("in.mlir", "-p", PARTITION, *flags)
        assert (code, "would replace" in err) == (2, True)
    with pytest.raises(UsageError, match="would replace"):
        optimize(Path("in.mlir"), PARTITION, emit_parts=".")
    assert tree(".") == before


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        ("--emit-parts=p", 0, "no parts to write"),
        ("--emit-parts=p --split-input-file", 2, "takes one input"),
        (f"--emit-parts=npu.toml -p {PARTITION}", 1, "cannot write the parts to npu.toml"),
        ("-p partition", 2, "needs the option target"),
    ],
)
def test_mistakes(cli, flags, code, message):
    write("in.mlir", CHAIN)
    outcome = cli("in.mlir", *flags.split())
    assert (outcome.code, message in outcome.err) == (code, True)


def test_name_of_a_part_cannot_lead_out_of_the_folder(cli):
    write("in.mlir", optimize(CHAIN, OUTLINE).text.replace("@npu_1", '@"../up"'))
    code, _, err = cli("in.mlir", "--emit-parts=p")
    assert (code, "the name of a part" in err, Path("p").exists()) == (1, True, False)
