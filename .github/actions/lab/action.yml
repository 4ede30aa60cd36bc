name: Prepare the runner for the lab
description: Install the jail's tools and programs, and allow user namespaces.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        sudo apt-get update
        sudo apt-get install --yes bubblewrap iproute2 wine64 gcc-mingw-w64-x86-64-win32
        # Ubuntu 24.04 denies user namespaces to the jail, and to Codex's sandbox inside it.
        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
        generate-run-shell: false
    - shell: bash
      run: PYTHONPATH=generator python -m codex_guide.lab.world.programs
