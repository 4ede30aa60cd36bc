- id: codex-guide-check
  name: Check Codex permission settings
  description: Find mistakes in Codex's config, requirements and rules files.
  entry: codex-guide check
  language: python
  # `*.rules` alone would also catch udev and Firebase rules.
  files: '(^|/)\.?codex/((.+\.|managed_)?config\.toml|requirements\.toml|rules/[^/]+\.rules)$'
  # One process, so that the files are checked against each other.
  require_serial: true
- id: codex-guide-audit
  name: Audit Codex permission settings
  description: Find what can get out of Codex's sandbox unasked.
  entry: codex-guide audit
  language: python
  files: '(^|/)\.?codex/((.+\.|managed_)?config\.toml|requirements\.toml|hooks\.json|rules/[^/]+\.rules)$'
  require_serial: true
- id: codex-guide-compare
  name: Compare Codex permission settings
  description: Find what this commit newly allows, in any .codex folder.
  entry: codex-guide audit . --against HEAD
  language: python
  pass_filenames: false
  # A deleted file, a link's target or a hook's script matches no pattern, and can allow more too.
  always_run: true
- id: codex-guide-test
  name: Test Codex permission needs
  description: Hold the repository's Codex settings to .codex/needs.toml.
  entry: codex-guide test --repo
  language: python
  pass_filenames: false
  # A deleted settings file matches no pattern, and can break a need too.
  always_run: true
