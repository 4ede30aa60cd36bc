"""Every key that the TOML parser finds gets the line that it was written on."""

import tomli
from hypothesis import given
from hypothesis import strategies as st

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
LINES = st.tuples(
    st.sampled_from(["[ outer . {} ]", "[[rows]]", "{} = {}", "{} = {}"]),
    st.sampled_from(["{}", '"{}"', "'{}'"]),
    st.sampled_from(VALUES),
    st.sampled_from(["\n", "\r\n", " # 註解 = '\n\n"]),
)


@given(st.lists(LINES, min_size=5, max_size=40))
def test_each_key_gets_its_own_line(lines):
    text, table, rows, expected = "", (), 0, {}
    for number, (form, spelling, value, ending) in enumerate(lines):
        name = f"k{number}"
        if form == "[[rows]]":
            path = table = ("rows", rows)
            rows += 1
        elif form.startswith("["):
            path = table = ("outer", name)
        else:
            path = (*table, name)
        expected[path] = text.count("\n") + 1
        text += form.format(spelling.format(name), value) + ending
    tomli.loads(text)
    assert expected.items() <= key_lines(text).items()
