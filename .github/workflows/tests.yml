name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: bpy ${{ matrix.blender.bpy }} on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        blender:
          - { bpy: "4.2", python: "3.11" }
          - { bpy: "4.5", python: "3.11" }
          - { bpy: "5.2", python: "3.13" }
    env:
      DEBARA_BPY: ${{ matrix.blender.bpy }}
      # PyTorch's CPU build for Linux, and the bpy wheels that PyPI no longer keeps.
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu https://download.blender.org/pypi/
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.blender.python }}
      - name: Install what bpy links to
        if: runner.os == 'Linux'
        run: |
          libraries=$(python -c "import tasks; print(tasks.LIBRARIES)")
          sudo apt-get update
          echo "$libraries" | xargs sudo apt-get install --yes
      - run: python tasks.py lint
        if: runner.os == 'Linux' && matrix.blender.bpy == '4.5'
      - run: python tasks.py test
