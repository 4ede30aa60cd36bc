"""The sweep notices what it is there for. `.ci/full` runs the whole of it."""

import pytest

from codex_guide.lab.releases import release_binary
from codex_guide.model.release.features import FEATURES
from codex_guide.model.release.schema import CONFIG
from codex_guide.model.release.shapes import Switch
from maintainer_tools.differential import inventory
from maintainer_tools.differential.draft import REQUIREMENTS, USER
from maintainer_tools.differential.keys import Key, all_keys
from maintainer_tools.differential.probes import keys_that_matter


@pytest.fixture(scope="module")
def names(lab):
    return inventory.names_in(release_binary())


def key_named(name, file=USER):
    return next(key for key in all_keys() if (key.file, str(key)) == (file, name))


def without(key, name):
    (table,) = key.tables
    fields = {field: shape for field, shape in table.fields.items() if field != name}
    return key._replace(shape=table._replace(fields=fields))


def test_codex_has_no_feature_and_no_top_level_key_that_is_not_listed(lab, names):
    tops = [key for key in all_keys() if not key.path]
    assert inventory.unlisted_features(lab) == []
    assert inventory.unlisted_keys(lab, names, tops) == []


def test_a_feature_that_is_not_listed_is_found(lab, monkeypatch):
    monkeypatch.setattr(inventory, "FEATURES", FEATURES - {"view_image"})
    assert inventory.unlisted_features(lab) == ["features.view_image"]


@pytest.mark.parametrize(
    ("file", "table", "name"),
    [
        (USER, "shell_environment_policy", "set"),
        (USER, "tui", "show_tooltips"),
        (USER, "agents", "max_depth"),
        (USER, "features.network_proxy", "allow_local_binding"),
        (REQUIREMENTS, "auto_review", "ignore_rules"),
    ],
)
def test_a_key_that_is_not_listed_is_found(lab, names, file, table, name):
    found = inventory.unlisted_keys(lab, names, [without(key_named(table, file), name)])
    assert found == [f"{file}: {table}.{name}"]


def test_a_value_that_only_the_model_loads_is_found(lab, monkeypatch):
    key = key_named("history.max_bytes")
    assert list(inventory.misjudged_values(lab, [key])) == []
    monkeypatch.setitem(CONFIG.fields["history"].fields, "max_bytes", int)
    (problem,) = inventory.misjudged_values(lab, [key])
    assert "history.max_bytes = -1: the model says allow" in problem


def test_a_key_that_changes_an_answer_is_picked_out_of_its_group(lab):
    landlock = Key(USER, ("features", "use_legacy_landlock"), Switch(True))
    harmless = Key(USER, ("hide_agent_reasoning",), Switch(True))
    (problem,) = keys_that_matter(lab, [harmless, landlock], 2)
    assert "features.use_legacy_landlock = True" in problem
