"""Writes programs of one function, from `%x` to `%r`."""


def function(body, type="tensor<4xf32>", result=None, head=""):
    result = result or type
    body = body.replace("$T", type)
    return f"{head}func.func @main(%x: {type}) -> {result} {{\n{body}\nreturn %r : {result}\n}}\n"


def unary(op, type="tensor<4xf32>"):
    return function(f"%r = stablehlo.{op} %x : $T", type)


def with_constant(op, value, type="tensor<4xf32>", head=""):
    body = f"%c = stablehlo.constant dense<{value}> : $T\n%r = stablehlo.{op} %x, %c : $T"
    return function(body, type, head=head)
