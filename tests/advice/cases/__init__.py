"""A faulty machine for every fix that `check` gives, and the edit that the fix describes."""

from advice.cases import flags, keys, policies, profiles, rules, settings, windows

CASES = [
    case
    for topic in (settings, flags, profiles, rules, keys, policies, windows)
    for case in topic.CASES
]
