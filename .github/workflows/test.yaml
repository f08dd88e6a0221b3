name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install torch for the CPU, since CUDA's wheels would fill the disk
        run: python -m venv .venv && .venv/bin/pip install torch torchvision --index-url https://download.pytorch.org/whl/cpu
      - run: make lint peers
      - name: Every notebook, with the language models, the backbones and the other libraries
        run: make test
        env:
          NTE_LIT_FLAGS: peers
      - run: make test-pretend

  tutorials:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: quarto-dev/quarto-actions/setup@v2
      - run: sudo apt-get update && sudo apt-get install -y fonts-lmodern libjs-lunr
      - name: Build the downloads, so that they install this commit's wheel
        run: env -u GITHUB_REPOSITORY make docs
      - name: Run them as a reader does
        run: .ci/tutorials --online

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      MPLBACKEND: agg
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -e . pytest hypothesis
      - name: The command, twice, so that the second call reads the first one's checkpoints
        shell: bash
        run: |
          for _ in 1 2; do
            nte-lit run --tasks 2 --width 256 --epochs 2 --device cpu --out runs/smoke \
              --method nte --method fromp --method kfr --method der++
          done
      - run: python -m pytest -q tests/test_damaged_files.py tests/test_text_tables.py
