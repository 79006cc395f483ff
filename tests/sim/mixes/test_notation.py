"""Mixes as files and as names, and the rivals that `against` lists."""

import json
from pathlib import Path

import pytest

import sim
from sim.strategies.rivals import find_rivals

FRIEND = 'game = "scat"\n\n[mix]\n"casual:-3" = 0.7\nthreshold = 0.3\n'
MINE = "import sim\n\n@sim.plays('scat', compiled=False)\ndef draws(view):\n    return sim.STOCK\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shares(spec, rules="scat"):
    return {player.label: round(share, 6) for player, share in sim.find_strategy(rules, spec).members}


@pytest.mark.parametrize(
    "content",
    [
        FRIEND.encode(),
        FRIEND.replace("\n", "\r\n").encode("utf-16"),
        "format = 1\nGame = Scat\n[Mix]\n“Casual:−3” = 70%\nthreshold = 30 %  # or so\n".encode(),
        b"[mix]\ncasual:nerve=-3,watch=0=0.7\nthreshold = .3",
        b'mix = { "casual: nerve=-3" = 14, Threshold = 6.000, expert = 0 }',
    ],
)
def test_a_file_reads_as_people_save_it(content):
    Path("friend.toml").write_bytes(content)
    assert shares("friend.toml") == {"casual:-3,4": 0.7, "threshold": 0.3}


@pytest.mark.parametrize("name", ["mix:casual:-3@0.7+threshold@0.3", " MIX:casual:-3@70% threshold@30%"])
def test_a_name_holds_a_whole_mix(name):
    assert sim.find_strategy("scat", name).label == "mix:casual:-3,4@0.7+threshold@0.3"


def test_files_in_a_mix_are_found_from_its_folder_and_stay_found_when_it_is_saved_elsewhere():
    Path("People").mkdir()
    Path("People/My-Friend.toml").write_text(FRIEND)
    Path("People/mine.py").write_text(MINE)
    Path("People/club.toml").write_text("[mix]\nMy-Friend.toml = 1\n'mine.py:draws' = 1\n")
    club = sim.find_strategy("scat", "People/club.toml")
    assert [share for _, share in club.members] == [0.35, 0.15, 0.5]
    Path("other").mkdir()
    sim.write_mix(sim.mix("scat", {club: 2}), "other/copy.toml")
    for same in ("other/copy.toml", club.spec):
        assert sim.find_strategy("scat", same).identity == club.identity
    assert sim.find_strategy("scat", "club.toml", folder="People").identity == club.identity


def test_a_card_is_a_member_whose_name_needs_no_file():
    Path("mine.toml").write_text('game = "scat"\nknock = [{ score = "21+" }]\n')
    mixed = sim.find_strategy("scat", "mix:mine.toml@1+casual@2")
    Path("mine.toml").unlink()
    assert sim.find_strategy("scat", mixed.spec).identity == mixed.identity


def test_the_shipped_card_keeps_its_name():
    assert sim.mix("scat", {"card": 1, "casual": 2}).spec == "mix:card@1+casual@2"


def test_a_function_without_a_file_cannot_be_saved():
    with pytest.raises(sim.InputError, match=r"Put it in a \.py file"):
        sim.write_mix(sim.mix("scat", {lambda view: sim.STOCK: 1}), "lost.toml")
    assert not Path("lost.toml").exists()


def test_an_edit_to_a_file_inside_it_makes_another_mix():
    Path("club.toml").write_text("[mix]\n'friend.toml' = 1\nrandom = 1\n")
    identities = set()
    for weight in ("0.7", "0.8"):
        Path("friend.toml").write_text(FRIEND.replace("0.7", weight))
        identities.add(sim.find_strategy("scat", "club.toml").identity)
    assert len(identities) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('game = "golf"\n[mix]\ncasual = 1', "plays golf4, golf6, golf8, golf9 and golf12, not scat"),
        ('game = "skat"\n[mix]\ncasual = 1', "Did you mean 'scat'"),
        ("format = 2\n[mix]\ncasual = 1", "Upgrade Knock Lab"),
        ("[mix]\ncasaul = 1", "Did you mean 'casual'"),
        ("[mix]\ncasual = -1", "weight of 'casual' must be a number"),
        ("[mix]\ncasual = nan", "weight of 'casual' must be a number"),
        ("[mix]\ncasual = 0", "at least one member"),
        ("[mix]\n", "at least one member"),
        ("mix = 3", r"needs the line \[mix\]"),
        ("casual = 1\n[mix]\nrandom = 1", "Unknown key 'casual'"),
        ("[mix]\n'bad.toml' = 1", "cannot contain itself"),
        ("[mix]\n'gone.toml' = 1", "gone.toml: Cannot read this file"),
        ("[mix]\n" + "".join(f"'rising:{n % 30},{n // 30}' = 1\n" for n in range(256)), "at most 255"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_names_the_file_and_the_cause(text, message):
    Path("bad.toml").write_text(text)
    with pytest.raises(sim.InputError, match=f"^bad.toml: .*{message}"):
        sim.find_strategy("scat", "bad.toml")


@pytest.mark.parametrize("name", ["mix:", "mix:casual", "mix:casual@1+random", "mix:mix:casual@1"])
def test_a_name_without_its_weights_is_explained(name):
    with pytest.raises(sim.InputError, match="Give each member a weight"):
        sim.find_strategy("scat", name)


def test_the_command_writes_a_mix_but_never_over_another_kind_of_file(knocklab):
    found = json.loads(
        knocklab("mix", "scat", "casual:-3@7", "threshold@3", "--out", "a.toml", "--json").stdout
    )
    assert found["strategy"] == "mix:casual:-3,4@7+threshold@3"
    assert shares("a.toml") == {row["strategy"]: row["share"] for row in found["members"]}
    assert "100.0%" in knocklab("mix", "scat", "random", "--out", "a.toml").stdout
    Path("rules.toml").write_text('preset = "scat"\n')
    assert knocklab("mix", "scat", "random", "--out", "rules.toml").exit_code == 2
    assert Path("rules.toml").read_text() == 'preset = "scat"\n'


def test_rivals_are_one_for_each_seat_or_one_for_all():
    each, one = find_rivals("scat", ["random", "casual", "rising"], 4), find_rivals("scat", ["casual"], 4)
    assert (each.to_json(), one.to_json()) == (["random", "casual", "rising"], "casual")
    assert [player.label for player in one.seats] == ["casual"] * 3
    table = each.around(1, sim.find_strategy("scat", "threshold"))
    assert [player.label for player in table] == ["rising", "threshold", "random", "casual"]


@pytest.mark.parametrize(("count", "players"), [(0, 2), (2, 2), (2, 4), (4, 4)])
def test_any_other_count_of_rivals_is_refused(count, players):
    with pytest.raises(sim.InputError, match=f"but {count} were named"):
        find_rivals("scat", ["casual"] * count, players)
