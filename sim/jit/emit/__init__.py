"""The code of each `emitted` function, under the same module's and function's name.

An emitter takes numba's typing context and the arguments' types. It returns the result's type, and a
function of (context, builder, types, values) that emits the code. Unlike an overload it compiles nothing.
"""
