# Needs a self-hosted runner with a CUDA GPU and the label "gpu".
name: gpu
on: workflow_dispatch
permissions:
  contents: read
jobs:
  gpu:
    runs-on: [self-hosted, gpu]
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - id: install
        run: python3 -m venv .venv && .venv/bin/pip install -e '.[dev]' && mkdir gpu-results
      - name: The learners and the notebooks
        run: make test-gpu ARGS="--junitxml gpu-results/tests.xml"
      - name: The benchmark, even if a test has failed
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: make benchmark-gpu ARGS="--out gpu-results/benchmark.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gpu-results
          path: gpu-results
