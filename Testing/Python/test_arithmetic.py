"""Arithmetic, masks and calc, against NumPy."""

import dask
import dask.array as da
import numpy as np
import pytest
from support import OBLIQUE, assert_same, noise

import voxa

OPERATIONS = ["add", "subtract", "multiply", "divide"]
REAL_TYPES = {"uint8": "float32", "int16": "float32", "int32": "float64", "float64": "float64"}


@pytest.mark.parametrize("dtype", REAL_TYPES)
@pytest.mark.parametrize("name", OPERATIONS)
def test_results_never_wrap(name, dtype, backend):
    a, b = noise(dtype=dtype), noise(dtype=dtype, seed=2)
    for value in (b, 200):
        with np.errstate(all="ignore"):
            expected = getattr(np, name)(a, value, dtype=REAL_TYPES[dtype])
        assert_same(getattr(voxa, name)(a, value, backend=backend), expected)


def test_stocks_bits_wrap():
    a, b = noise(dtype="uint8"), noise(dtype="uint8", seed=2)
    assert_same(voxa.add(a, b, itk_exact=True), a + b)


@pytest.mark.parametrize("name", ["minimum", "maximum"])
def test_an_extreme_keeps_a_type_that_holds_it(name, backend):
    ours, numpys = getattr(voxa, name), getattr(np, name)
    a, holed = noise(dtype="uint8"), np.where(noise(seed=3) > 200, np.nan, noise(seed=2))
    for other in (100, noise(dtype="uint8", seed=2), noise(dtype="int16", seed=2) - 99, holed):
        assert_same(ours(a, other, backend=backend), numpys(a, other))
    assert_same(ours(a, 99.5, backend=backend), numpys(a, np.float32(99.5)))


def test_a_mask_is_where_it_is_neither_0_nor_nan(backend):
    pixels = noise(dtype="int16")
    mask = np.random.default_rng(1).choice([0, 0.25, -1, np.nan], pixels.shape)
    inside = (mask != 0) & ~np.isnan(mask)
    for given in (mask, inside, inside.astype("uint16") * 256):
        assert_same(voxa.mask(pixels, given, outside=-7, backend=backend), np.where(inside, pixels, -7))
    with pytest.raises(ValueError, match="outside"):
        voxa.mask(pixels, mask, outside=0.5)


@pytest.mark.parametrize(
    "expression",
    [
        "where(m > 100, (x - b) / 2, 0)",
        "-x ** 2 + 2 ** -1 * b - -m",
        "x // 7 + x % 7 + abs(b - x) + floor(x / 3) - ceil(b / 3) + round(m)",
        "sqrt(x) + exp(b / 100) + log(m + 1) + log2(x + 1) + log10(b + 1) + sin(x) * cos(b * pi)",
        "clip(x, b, 200) + minimum(x, m) - maximum(b, 1e2) + (x / 100) ** (b / 100)",
    ],
)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_calc_computes_as_numpy_does(expression, dtype, backend):
    x, b, m = (noise(dtype=dtype, seed=seed) for seed in range(3))
    expected = eval(expression, vars(np) | {"x": x, "b": b, "m": m})
    actual = voxa.calc(x, expression, images={"b": b, "m": m}, backend=backend)
    assert actual.dtype == dtype
    np.testing.assert_allclose(actual, expected, rtol=0, atol=4 * np.spacing(np.abs(expected).max()))


def test_a_condition_gives_a_mask(backend):
    x = np.where(noise(seed=2) > 230, np.nan, noise())
    actual = voxa.calc(x, "50 < x <= 150 and not x == 99 or isnan(x)", backend=backend)
    assert_same(actual, ((x > 50) & (x <= 150) | np.isnan(x)).astype("uint8"))


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("x + * 2", "is missing.*character 5"),
        ("x ^ 2", r"written with \*\*"),
        ("x + y", '"y" is none of the images'),
        ("tan(x)", '"tan" is none of the functions'),
        ("where(x, 1)", "takes 3 arguments, but has 2"),
        ("(x + 1", r"\)"),
        ("x & 4", "not bits"),
        ("x); } __kernel void f(", "never opened"),
        ("", "missing"),
        ("(" * 51 + "x" + ")" * 51, "limit of 50"),
        ("x" + "+x" * 500, "limit is 1000"),
    ],
)
def test_a_bad_expression_is_refused(expression, words):
    with pytest.raises(ValueError, match=f"(?s){words}"):
        voxa.calc(noise(), expression)


def test_the_longest_expression_and_the_most_images(backend):
    x = noise(dtype="uint8")
    images = {name: noise(dtype="uint8", seed=seed) for seed, name in enumerate("abcdefg")}
    expression = "x+" + "+".join(images) + "+a-x" * 246
    expected = eval(expression, {name: 1.0 * image for name, image in (images | {"x": x}).items()})
    assert_same(voxa.calc(x, expression, images=images, backend=backend), expected.astype("float32"))
    with pytest.raises(ValueError, match="7 images"):
        voxa.calc(x, "a+b+c+d+e+f+g+h", images=images | {"h": x})


def test_grids_match_within_a_thousandth_of_a_pixel():
    def image(**changes):
        return voxa.Image(
            noise(), **{"spacing": (1, 2, 3), "direction": np.reshape(OBLIQUE, (3, 3))} | changes
        )

    assert not voxa.subtract(image(), image(origin=(5e-4, 0, 0))).array.any()
    for changes, word in [
        ({"origin": (0.01, 0, 0)}, "origin"),
        ({"spacing": (1.001, 2, 3)}, "spacing"),
        ({"direction": np.eye(3)}, "direction"),
    ]:
        with pytest.raises(ValueError, match=f"another grid: its {word}"):
            voxa.subtract(image(), image(**changes))
    with pytest.raises(ValueError, match="size|shape"):
        voxa.subtract(noise(), noise()[1:])


def test_one_volume_pairs_with_each_of_a_series(backend):
    series, volume = noise((3, 6, 7, 8)), noise((6, 7, 8), seed=2)
    assert_same(voxa.subtract(series, volume, channel_axis=0, backend=backend), series - volume)
    assert_same(voxa.subtract(series, series[::-1], channel_axis=0, backend=backend), series - series[::-1])
    with pytest.raises(ValueError, match="it must have one, or the same"):
        voxa.subtract(series, series[:2], channel_axis=0)


def test_a_device_images_operators():
    a, b = noise(), noise(seed=2) + 1
    x, y = voxa.to_device(a), voxa.to_device(b)
    for expression in (
        "x + y",
        "2 - x",
        "x * y / 3",
        "-abs(x - y)",
        "x ** 2",
        "(x > y) & ~(x == 3) | (y <= 9)",
    ):
        actual = eval(expression, {"x": x, "y": y})
        assert isinstance(actual, voxa.DeviceImage)
        assert_same(actual.numpy(), eval(expression, {"x": a, "y": b}))
    assert_same((a - y).numpy(), a - b)
    with pytest.raises(ValueError, match="truth value"):
        bool(x > y)
    with pytest.raises(TypeError, match="comparisons"):
        x & y


def test_it_is_lazy_on_dask():
    a, b = noise(), noise(seed=2)
    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("it computed at once")):
        difference = voxa.subtract(da.from_array(a, 5), da.from_array(b, 7))
        lazy = voxa.calc(difference, "x * b", images={"b": b})
    assert_same(lazy.compute(), (a - b) * b)
