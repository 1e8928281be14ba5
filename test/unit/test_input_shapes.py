"""The words of `--input-shape`: those that contradict each other, and those that set nothing."""

import re

import pytest


def taking(*shapes):
    arguments = ", ".join(f"%a{i}: tensor<{shape}i32>" for i, shape in enumerate(shapes))
    result = f"tensor<{shapes[0]}i32>"
    return f"func.func @main({arguments}) -> {result} {{ return %a0 : {result} }}"


@pytest.mark.parametrize(
    ("flags", "code", "spelling"),
    [
        ("--refine-shapes --input-shape 8,128", 2, "shape, or batch=8,128 for"),
        ("--refine-shapes --input-shape 8 --input-shape 128", 2, "arg0=8x128"),
        ("--precompile=input-shape=8,128", 2, "arg0=8x128"),
        ("--refine-shapes=input-shape=8,128", 2, "arg0=8x128"),
        ("--refine-shapes --input-shape batch=1,batch=2", 2, "as in arg0=1,arg1=2"),
        ("--refine-shapes --input-shape arg0=1x2,0=3x4", 2, "as in arg0=1x2,arg1=3x4"),
        ("--refine-shapes --input-shape arg0=8?x4,2", 2, "cannot read the input shape 'arg0=8?x4'"),
        ("--refine-shapes --input-shape arg0=8,128", 1, "as in arg0=NxN"),
    ],
)
def test_wrong_words_show_the_right_spelling(cli, program, flags, code, spelling):
    program.write_text(taking("?x?x"))
    outcome = cli(program, *flags.split())
    assert outcome[:2] == (code, "")
    assert spelling in outcome.err


@pytest.mark.parametrize("pipeline", ["precompile", "refine-shapes,precompile"])
@pytest.mark.parametrize(
    ("shapes", "words", "idle"),
    [
        (["2x3x"], "batch=1", ["batch=1"]),
        (["2x3x"], "arg0=2x3,4", ["arg0=2x3", "4"]),
        (["2x?x"], "batch=1,4", ["batch=1"]),
        (["?x3x"], "batch=1,4", ["4"]),
        (["?x3x"], "arg0=2x3,batch=1", ["batch=1"]),
        (["?x?x"], "batch=4,4,4", []),
        (["?x?x", "?x"], "arg0=?x2,batch=3", []),
        (["", "?x"], "arg0=3,3", []),
    ],
)
def test_word_that_sets_nothing_gets_one_warning(cli, program, pipeline, shapes, words, idle):
    program.write_text(taking(*shapes))
    code, _, err = cli(program, "-p", pipeline, "--input-shape", words)
    assert (code, re.findall(r"1:1: warning: the input shape '(.*)' sets no", err)) == (0, idle)


def test_the_check_warns_too(cli, equiv):
    warning = "the input shape 'batch=1' sets nothing"
    assert warning in cli("in.mlir", "--check-equivalence", "--input-shape=batch=1").err
    assert warning in equiv(taking("2x"), taking("2x"), "--input-shape=batch=1")[1]
