"""hlo-equiv: the differences that it excuses, and their neighbours that it does not."""

# ruff: noqa: E501

import numpy as np
import pytest
from functions import function, with_constant


def test_one_last_bit_differs_unless_the_user_allows_it(equiv):
    before, after = with_constant("multiply", 3.0), with_constant("multiply", 3.0000002)
    assert equiv(before, after)[0] == 3
    np.savez("mine.npz", x=np.arange(1.0, 5.0))
    assert equiv(before, after, "--inputs=mine.npz", "--rtol=1e-6")[0] == 0
    assert equiv(before, after, "--inputs=mine.npz", "--atol=1e-9")[0] == 3


@pytest.mark.parametrize(
    ("op", "engine", "expected"),
    [
        ("fft %x, type = FFT, length = [4] : ($T) -> $T", "xla", 0),
        ("add %x, %x : $T", "interpreter", 3),
        ("add %x, %x : $T", "interpreter,xla", 0),
    ],
)
def test_algorithms_and_engines_spread_infinities_freely(equiv, op, engine, expected):
    type, start = "tensor<4xcomplex<f32>>", f"%y = stablehlo.{op}\n"
    before = function(f"{start}%r = stablehlo.add %y, %y : $T", type)
    # 2y - y + y is 2y, unless y is infinite.
    ending = """%s = stablehlo.add %y, %y : $T
    %d = stablehlo.subtract %s, %y : $T
    %r = stablehlo.add %d, %y : $T"""
    after = function(start + ending, type)
    assert equiv(before, after, f"--engine={engine}")[0] == expected
    wrong = function(f"{start}%r = stablehlo.negate %y : $T", type)
    assert equiv(before, wrong, f"--engine={engine}")[0] == 3


def test_the_order_of_a_sum_is_free(equiv):
    def total(dims):
        body = f"""%z = stablehlo.constant dense<0.0> : tensor<f32>
        %v = stablehlo.reverse %x, dims = {dims} : $T
        %r = stablehlo.reduce(%v init: %z) applies stablehlo.add across dimensions = [0]
            : ($T, tensor<f32>) -> tensor<f32>"""
        return function(body, "tensor<4000xf32>", "tensor<f32>")

    code, err = equiv(total([]), total([0]))
    assert code == 0
    assert "1 result within tolerance" in err
    assert equiv(total([]), total([0]), "--rtol=0")[0] == 3


def test_inputs_that_break_a_fast_math_promise(equiv):
    def is_number(of):
        body = f"%v = stablehlo.{of} : $T\n%r = stablehlo.compare EQ, %v, %v : ($T, $T) -> tensor<4xi1>"
        return function(body, result="tensor<4xi1>")

    always = function("%r = stablehlo.constant dense<true> : tensor<4xi1>", result="tensor<4xi1>")
    assert equiv(is_number("sqrt %x"), always)[0] == 3
    assert equiv(is_number("sqrt %x"), always, "--fast-math=ninf")[0] == 3
    assert equiv(is_number("sqrt %x"), always, "--fast-math=nnan")[0] == 0
    given = "// INPUT 0: dense<-1.0> : tensor<4xf32>\n"
    code, err = equiv(given + is_number("sqrt %x"), always, "--fast-math")
    assert code == 3
    assert "that --fast-math rules out" in err


def test_promise_that_is_broken_in_a_callee(equiv):
    def is_number(op, value):
        callee = f"""func.func private @f(%x: tensor<4xf32>) -> tensor<4xi1> {{
          %y = stablehlo.{op} %x : tensor<4xf32>
          %r = stablehlo.compare {value}, %y, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
          return %r : tensor<4xi1> }}\n"""
        body = "%r = call @f(%x) : ($T) -> tensor<4xi1>"
        return function(body, result="tensor<4xi1>", head=callee)

    assert equiv(is_number("sqrt", "EQ"), is_number("abs", "EQ"), "--fast-math=nnan")[0] == 0
    assert equiv(is_number("sqrt", "EQ"), is_number("abs", "NE"), "--fast-math=nnan")[0] == 3


def test_chlo_transcendental_may_round_differently_only_on_constants(equiv):
    def erf(operand, factor):
        return function(f"""%c = stablehlo.constant dense<[0.3, 0.5, 1.25, -0.7]> : $T
            %k = stablehlo.constant dense<{factor}> : $T
            %e = chlo.erf {operand} : $T -> $T
            %r = stablehlo.multiply %e, %k : $T""")

    assert equiv(erf("%c", 1.0), erf("%c", 1.0000001))[0] == 0
    assert equiv(erf("%c", 1.0), erf("%c", 1.0001))[0] == 3
    assert equiv(erf("%x", 1.0), erf("%x", 1.0000001))[0] == 3


def test_a_constant_in_a_tuple_beside_an_argument_may_be_folded(equiv):
    def times_exponential(value):
        return function(f"""%c = stablehlo.constant dense<{value}> : $T
            %t = stablehlo.tuple %x, %c : tuple<$T, $T>
            %g = stablehlo.get_tuple_element %t[1] : (tuple<$T, $T>) -> $T
            %e = stablehlo.exponential %g : $T
            %r = stablehlo.multiply %e, %x : $T""")

    assert equiv(times_exponential(1.0), times_exponential(1.0000001))[0] == 0
    assert equiv(times_exponential(1.0), times_exponential(1.01))[0] == 3


def test_a_complex_product_may_meet_its_infinities_in_another_order(equiv):
    def product(of):
        body = f"""%one = stablehlo.constant dense<(1.0, 0.0)> : tensor<complex<f32>>
            %turned = stablehlo.reverse %x, dims = [0] : $T
            %negated = stablehlo.negate %x : $T
            %r = stablehlo.reduce({of} init: %one) applies stablehlo.multiply across dimensions = [0]
              : ($T, tensor<complex<f32>>) -> tensor<64xcomplex<f32>>"""
        return function(body, "tensor<3x64xcomplex<f32>>", "tensor<64xcomplex<f32>>")

    assert equiv(product("%x"), product("%turned"))[0] == 0
    assert equiv(product("%x"), product("%negated"))[0] == 3


def test_sum_may_lose_its_zero_init_but_not_the_sign_of_its_terms(equiv):
    def inverse(of):
        return function(f"""%z = stablehlo.constant dense<0.0> : tensor<f32>
            %one = stablehlo.constant dense<1.0> : $T
            %zero = stablehlo.constant dense<0.0> : $T
            %sum = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = []
              : ($T, tensor<f32>) -> $T
            %minus = stablehlo.subtract %zero, %x : $T
            %flipped = stablehlo.negate %minus : $T
            %r = stablehlo.divide %one, {of} : $T""")

    assert equiv(inverse("%sum"), inverse("%x"))[0] == 0
    assert equiv(inverse("%sum"), inverse("%flipped"))[0] == 3  # 0.0 becomes -0.0.


def test_a_window_partly_outside_may_be_dropped_but_not_one_inside(equiv):
    def scattered(start):
        return function(f"""%i = stablehlo.constant dense<[{start}]> : tensor<1xi32>
            %u = stablehlo.constant dense<7.0> : tensor<2xf32>
            %r = "stablehlo.scatter"(%x, %i, %u) ({{
              ^bb0(%old: tensor<f32>, %new: tensor<f32>): stablehlo.return %new : tensor<f32>
            }}) {{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0]>}}
              : ($T, tensor<1xi32>, tensor<2xf32>) -> $T""")

    untouched = function("%r = stablehlo.convert %x : $T")
    assert [equiv(scattered(i), untouched)[0] for i in (-1, 0, 2, 3)] == [0, 3, 3, 0]
    assert equiv(scattered(3), scattered(2))[0] == 3  # Clamping is neither reading.


def test_constants_that_cancel_may_be_reassociated(equiv):
    def biased(first, second):
        return function(f"""%b = stablehlo.constant dense<{first}> : $T
            %c = stablehlo.constant dense<{second}> : $T
            %s = stablehlo.add %x, %b : $T
            %r = stablehlo.add %s, %c : $T""")

    before = biased(300.0, -299.5)
    assert equiv(before, biased(0.5, 0.0), "--fast-math=reassoc")[0] == 0
    assert equiv(before, biased(0.5, 0.0), "--fast-math=nsz")[0] == 3
    assert equiv(before, biased(0.51, 0.0), "--fast-math=reassoc")[0] == 3
