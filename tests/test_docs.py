"""The manual's examples run, its links lead somewhere, and its tables of options are true.

A page runs from top to bottom in one empty folder, with one Python namespace:

- A block is saved as a file if its first line is `# name.ext`, or the text before it ends with "`name.ext`:".
- Any other `python` block is run.
- In a `console` block each `$ knocklab` line is run. The lines below it must be in its output, with `...` for
  anything.
"""

import re
import shlex
import sys
import types
from pathlib import Path

import pytest

from lab.cli import COMMANDS
from sim.rules import PRESETS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:`([\w-]+\.\w+)`:\n+)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_COMMENT = re.compile(r"# ([\w-]+\.\w+)\n")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def run_console(block, knocklab):
    for example in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        line, *expected = example.strip().splitlines()
        command, _, target = line.removeprefix("uv run ").partition(" > ")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "knocklab", f"Put this in a sh block: {line}"
        assert arguments[0] != "app", f"The dashboard never returns; put this in a sh block: {line}"
        ran = knocklab(*arguments)
        assert ran.exit_code == (2 if "".join(expected).startswith("Error") else 0), f"{line}\n{ran.output}"
        if target:
            Path(target.strip()).write_text(ran.stdout, encoding="utf-8")
        for wanted in expected:
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in wanted.split("..."))
            assert re.search(pattern, " ".join(ran.output.split())), f"{line}\n{ran.output}\nlacks: {wanted}"


@each_page
def test_examples_run(page, knocklab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, session.__name__, session)
    for number, (name, language, block) in enumerate(BLOCK.findall(read(page))):
        comment = FILE_COMMENT.match(block)
        if (comment or name) and language not in ("console", "sh"):
            Path(comment[1] if comment else name).write_text(block, encoding="utf-8")
        elif language == "python":
            # From a real file, as a strategy's source is read when it is compiled.
            script = tmp_path / f"example_{number}.py"
            script.write_text(block, encoding="utf-8")
            exec(compile(block, script, "exec"), vars(session))
        elif language == "console":
            run_console(block, knocklab)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", BLOCK.sub("", read(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in read(PAGES[0])] == []


def test_every_command_is_described():
    described = read(ROOT / "docs" / "command-line.md")
    assert [name for name in COMMANDS if not re.search(rf"^#+ .*\b{name}\b", described, re.MULTILINE)] == []


def option_row(name):
    """What the second and third columns of the rules' tables say about an option."""
    row = re.search(rf"^\| `{name}` \| (.*?) \| (.*?) \|", read(ROOT / "docs" / "rules.md"), re.MULTILINE)
    return row[1], row[2]


def test_the_table_of_scats_options_is_true():
    rules = PRESETS["scat"]
    for name, option in rules.options.items():
        assert option_row(name) == (str(rules.spelled(name)).lower(), option.allowed)


def test_the_table_of_golfs_options_is_true():
    games = [rules for preset, rules in PRESETS.items() if preset == rules.game and "golf" in preset]
    for name in games[0].declared:
        having = [rules for rules in games if name in rules.options]
        sizes = "All" if having == games else ", ".join(str(rules.hand_size) for rules in having)
        assert option_row(name) == (sizes, max((rules.options[name].allowed for rules in having), key=len))
