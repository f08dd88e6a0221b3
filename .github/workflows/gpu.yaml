# Needs a self-hosted runner with a CUDA GPU and the label "gpu".
name: gpu
on: workflow_dispatch
permissions:
  contents: read
jobs:
  test-gpu:
    runs-on: [self-hosted, gpu]
    steps:
      - uses: actions/checkout@v4
      - run: make test-gpu
