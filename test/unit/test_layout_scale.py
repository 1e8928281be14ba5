"""Long chains settle: each round of choosing layouts merges many regions, and nothing recurses."""

from test_scale import THERE, A, B, chain, optimise


def test_transposes_between_thousands_of_ops_cancel():
    back = f"stablehlo.transpose {{}}, dims = [1, 0] : ({B}) -> {A}"
    steps = [THERE, f"stablehlo.sine {{}} : {B}", back, f"stablehlo.sine {{}} : {A}"]
    result = optimise(chain(steps * 1000), "assign-layouts")
    assert result.count("stablehlo.") == result.count("stablehlo.sine") == 2000
