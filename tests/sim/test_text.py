"""Files as people save them."""

import codecs
import tomllib
import tracemalloc

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from sim.core.errors import InputError
from sim.formats import text
from sim.play.records import read_records
from sim.rules import load_rules

HOUSE = '# Café rules\npreset = "scat"\nlives = 5\ncounty = false\nthree_of_a_kind = 30.5\n'
EXPECTED = load_rules("scat", {"lives": 5, "county": False, "three_of_a_kind": 30.5})
SAVED = {
    **{
        name: HOUSE.encode(name)
        for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    "big-endian mark": codecs.BOM_UTF16_BE + HOUSE.encode("utf-16-be"),
    "code page": HOUSE.encode("cp1252"),
    "windows line ends": HOUSE.replace("\n", "\r\n").encode(),
    "old mac line ends": HOUSE.replace("\n", "\r").encode(),
    "upper case": HOUSE.upper().encode(),
    "blank lines and spaces": HOUSE.replace("\n", " \t\n\n  ").replace('"scat"', '" scat "').encode(),
    "no-break spaces": HOUSE.replace(" ", "\u00a0").encode(),
    "curly quotes": HOUSE.replace('"scat"', "“scat”").encode("cp1252"),
    "quoted values": b'preset="scat"\nlives="5"\ncounty="No"\nthree_of_a_kind=" 30.5"',
    "bare words": b"format = 1\nPreset = Scat # ours\nlives = 05\ncounty = False\nthree of a kind = 30.50",
}


def load(tmp_path, content):
    path = tmp_path / "house.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_rules(path)


@pytest.mark.parametrize("name", SAVED)
def test_a_rule_file_means_the_same_however_it_is_saved(tmp_path, name):
    assert load(tmp_path, SAVED[name]) == EXPECTED


@pytest.mark.parametrize(
    "words", ["Иван", "£5 €3", "A♥ K♥ 9♣", "é è à ç ù ê ô î", "李明 😀", "coding: cp1252 é"]
)
def test_a_short_file_keeps_every_letter(words):
    content = f'# {words}\npreset = "scat"\n'
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"):
        saved = content.encode(encoding, "replace")
        assert text.decode(saved) == saved.decode(encoding)


@pytest.mark.parametrize("dash", "\u2010\u2011\u2013\u2014\u2212")
def test_any_dash_is_a_minus_sign(tmp_path, dash):
    expected = load_rules("golf6-flip", {"points.K": -2})
    assert load_rules(f"golf6{dash}flip", {"points.K": f"{dash}2"}) == expected
    assert load(tmp_path, f'preset = "golf6-flip"\npoints = {{ K = {dash}2 }}') == expected
    assert text.parse_json(f'{{"title": "a {dash} b", "K": {dash}2}}') == {"title": f"a {dash} b", "K": -2}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('preset = "scat"\n\nlives: 5', "line 3: Cannot read 'lives: 5'"),
        ('preset = "scat"\nlives = 2\nlives = 3', "line 3: .* repeats a key"),
        ('preset = "scat"\nlives = 2\nLives = 3', "'lives' is given twice"),
        ('preset = "scat"\nthree_of_a_kind = 30,5', "three_of_a_kind cannot be '30,5'"),
        ('preset = "scat"\nlives = 2.000', "'2.000' is ambiguous"),
        ('preset = "golf4"\npoints = { J = 1.000 }', "'1.000' is ambiguous"),
        ('preset = "scat"\nlifes = 2', "Unknown option 'lifes'. Did you mean 'lives'"),
        ('preset = "scat"\n[house]\nlives = 2', "Unknown option 'house'"),
        ('preset = "C:\\Users"', "line 1: .*single quotes"),
        ('preset = ["scat",', "Close the last bracket"),
        ('format = 2\npreset = "scat"\nnovelty = 1', "format 2.* Upgrade"),
        ("", "need the key 'preset'"),
        pytest.param(b"PK\x03\x04\x00\x00\x08", "not a text file", id="zip"),
        pytest.param(codecs.BOM_UTF16_LE + b"p\0r", "not a text file", id="cut short"),
        pytest.param("a = " + "[" * 5000, "16 levels", id="brackets"),
        pytest.param("a." * 20000 + "a = 1", "16 levels", id="dots"),
        pytest.param("a = {" + '"!".' * 20000 + "a = 1}", "16 levels", id="quoted dots"),
        pytest.param("preset = [0x" + "f" * 9000 + "]", "a huge number", id="hexadecimal"),
        pytest.param("a = " + "9" * 9000, "too many digits", id="digits"),
        pytest.param("#" * 100_001, "limit of 100 kB", id="size"),
    ],
)
def test_a_bad_rule_file_is_named_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"house.toml: .*{message}"):
        load(tmp_path, content)


def test_a_folder_is_not_a_rule_file(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        load_rules(tmp_path)


def test_valid_toml_is_left_as_it_is():
    stored = text.parse_toml('Title = "“[[[” = x"\nnote = """\nkey = Word\n"""\nrounds = 10M')
    assert stored == {"title": "“[[[” = x", "note": "key = Word\n", "rounds": "10M"}


def test_any_number_of_lines_is_mended():
    assert len(text.parse_toml("".join(f"Key {number} = “word”\n" for number in range(200)))) == 200


@given(st.lists(st.text("a1 =\"'#\\\n“’\u00a0"), max_size=3), st.sampled_from(['"', "'", '"""', "'''"]))
def test_strings_in_valid_toml_keep_every_character(values, quote):
    content = "".join(f"key{place} = {quote}{value}{quote} # it’s\n" for place, value in enumerate(values))
    try:
        expected = tomllib.loads(content)
    except tomllib.TOMLDecodeError:
        reject()
    assert text.parse_toml(content) == expected


def test_true_and_false_may_have_any_case_in_a_list():
    assert text.parse_toml('county = [True, FALSE, "True"]') == {"county": [True, False, "True"]}


def test_json_records_know_their_lines():
    assert list(text.json_records('\n{"a":\n 1}\n\n[2,\n\n [3]] []\n{“b”:\u00a03}')) == [
        ("line 2", {"a": 1}),
        ("line 5, record 1", 2),
        ("line 7, record 2", [3]),
        ("line 8", {"b": 3}),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[\n{}\n{}]", "line 3, column 1"),
        ("[{},\n]", "line 2, column 1"),
        ("[{},\n{}", "line 2, column 3"),
        ('[{},\n{"a":\n1 2}]', "line 3, column 3"),
        ('[{},\n{"a": 1, "a": 2}]', "line 2: The key 'a'"),
    ],
)
def test_a_fault_in_a_list_has_its_own_line(content, message):
    with pytest.raises(InputError, match=message):
        list(text.json_records(content))


@pytest.mark.parametrize("opening", ["[", "[[", '{"cards": [', '{"rules": "'])
@pytest.mark.parametrize("read", [text.parse_json, lambda content: list(read_records(content))])
def test_a_huge_value_is_refused_in_little_memory(opening, read):
    content = opening + "[], " * 2_500_000
    tracemalloc.start()
    with pytest.raises(InputError, match=r"limit of|A record must be"):
        read(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * len(content)


@pytest.mark.parametrize("off", ['"no"', "No", "false", '"OFF"'])
def test_an_option_is_turned_off_in_any_word_for_false(tmp_path, off):
    assert load(tmp_path, f"preset = 'golf4'\nfour_alike = {off}").four_alike is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1,\n"b" 2}', "line 2, column 5"),
        ('{"a": 1, "a": 2}', "'a' is given twice"),
        ("1\n2", "line 2: Expected one"),
        (" \n", "empty"),
        pytest.param("[" * 17 + "]" * 17, "16 levels", id="deep"),
        pytest.param("[" * 200_000, "16 levels", id="very deep"),
        pytest.param("9" * 9000, "too many digits", id="digits"),
    ],
)
def test_bad_json_is_explained(content, message):
    with pytest.raises(InputError, match=message):
        text.parse_json(content)


@given(st.binary() | st.text() | st.text("ab1 =\"'[]{}.,#\n\\“"))
def test_any_content_is_toml_or_an_input_error(content):
    try:
        stored = text.parse_toml(content)
    except InputError:
        return
    assert isinstance(stored, dict)
