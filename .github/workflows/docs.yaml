# Builds and checks the site. From main it publishes to the gh-pages branch, where Colab finds the tutorials too.
name: docs
on: [push, pull_request]
permissions:
  contents: write
jobs:
  docs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: quarto-dev/quarto-actions/setup@v2
      - run: sudo apt-get update && sudo apt-get install -y fonts-lmodern libjs-lunr
      - run: make docs
      - if: github.event_name == 'push' && github.ref == 'refs/heads/main'
        uses: peaceiris/actions-gh-pages@v4
        with:
          github_token: ${{ secrets.GITHUB_TOKEN }}
          publish_dir: _docs
          force_orphan: true
