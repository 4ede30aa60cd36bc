# Readers see the message `site.name` instead, in their own language.
site_name: Codex permissions guide
site_url: !ENV [SITE_URL, null]
repo_url: !ENV [REPO_URL, null]

theme:
  name: material
  # The default fonts come from Google, and no page may load anything off-site.
  font: false
  palette:
    scheme: default
    primary: custom
    accent: custom
  features:
    - content.code.copy
    - toc.follow

plugins:
  - codex-guide

# Each page is named once for all languages. A section's title is the message `nav.<section>`.
nav:
  - start:
      - index.md
      - workspace-write.md
      - approvals.md
      - deleting.md
      - git-safety-net.md
      - playground.md
  - concepts:
      - writable-paths.md
      - network-switches.md
      - domain-rules.md
      - proxy-limits.md
      - rules.md
      - permission-profiles.md
      - config-layers.md
      - auto-review.md
      - unattended.md
      - administrators.md
  - recipes:
      - recipes/commit.md
      - recipes/install-packages.md
      - recipes/dev-server.md
      - recipes/hide-secrets.md
      - recipes/review-every-edit.md
      - recipes/allow-domains.md
      - recipes/several-folders.md
      - recipes/ci.md
  - troubleshooting:
      - errors.md
      - platforms.md
      - upgrading.md
      - versions.md
      - docs-differences.md
  - reference:
      - reference/settings.md
      - reference/findings.md
      - reference/command-line.md
      - reference/glossary.md
      - reference/verification.md
