"""A rule file's contents, to download and to upload."""

import json
import textwrap

from lab.house_rules import in_words
from sim.formats import parsing, text
from sim.rules import RULE_FILE_FORMAT, Rules, rules_from_json


def write_rule_file(rules: Rules) -> str:
    lines = [f"# {line}" for line in textwrap.wrap(in_words(rules), 100)]
    for name, value in ({"format": RULE_FILE_FORMAT, "preset": rules.preset} | rules.changes()).items():
        if isinstance(value, dict):
            lines += [f"{name}.{rank} = {points}" for rank, points in value.items()]
        else:
            lines.append(f"{name} = {json.dumps(value)}")
    return "\n".join(lines) + "\n"


def read_rule_file(contents: bytes) -> Rules:
    """As `load_rules` reads a file, except that nothing in it or its name is ever taken for a path."""
    stored = text.parse_toml(contents)
    parsing.check_format(stored.pop("format", RULE_FILE_FORMAT), RULE_FILE_FORMAT, "rule file")
    return rules_from_json(stored)
