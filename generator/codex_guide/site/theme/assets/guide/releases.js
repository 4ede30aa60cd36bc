// Compare releases of Codex.

const isOlder = (one, other) => one.localeCompare(other, "en", { numeric: true }) < 0;

// Whether a release lies between the two that bound a past behaviour.
export function covers({ after, before }, release) {
  return Boolean(release) && isOlder(after ?? "", release) && isOlder(release, before);
}
