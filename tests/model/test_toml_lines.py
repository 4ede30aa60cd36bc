"""Every key that the TOML parser finds gets the line that it was written on."""

import random

import pytest
import tomli

from codex_guide.model.syntax.toml_lines import key_lines

VALUES = [
    *("1.5", "true", "1979-05-27 07:32:00", '"a # ] \\" b"', "'c:\\'", '""', "[]", "{}"),
    *(
        '"""\nx = 1\n[t]\n"""',
        "'''\n'' #\n''''",
        "[\n  1, # a = 1\n  [2],\n]",
        "{\n a = { b = 1 },\n}",
    ),
]
SPELLINGS = ["{}", '"{}"', "'{}'"]


@pytest.mark.parametrize("seed", range(20))
def test_each_key_gets_its_own_line(seed):
    rng = random.Random(seed)
    text, table, arrays, expected = "", (), 0, {}
    for number in range(40):
        name, line = f"k{number}", text.count("\n") + 1
        key = rng.choice(SPELLINGS).format(name)
        kind = rng.random()
        if kind < 0.15:
            text, table = text + f"[ outer . {key} ]", ("outer", name)
            expected[table] = line
        elif kind < 0.25:
            text, table, arrays = text + "[[rows]]", ("rows", arrays), arrays + 1
            expected[table] = line
        else:
            text += f"{key} = {rng.choice(VALUES)}"
            expected[*table, name] = line
        text += rng.choice(["\n", "\r\n", " # 註解 = '\n\n"])
    tomli.loads(text)
    assert expected.items() <= key_lines(text).items()
