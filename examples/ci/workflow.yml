# Save as .github/workflows/precompile.yml in a repository that keeps its exports in models/.
name: precompile
on: [push, pull_request]
permissions:
  contents: read
jobs:
  precompile:
    runs-on: ubuntu-latest
    env:
      # A checkout of hlo-opt, here a submodule, or git+URL@COMMIT. Never the bare name: a package
      # of that name on PyPI is not this one.
      HLO_OPT_SOURCE: ./third_party/hlo-opt
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install hlo-opt
        run: python -m pip install "$HLO_OPT_SOURCE"
      - name: Precompile
        run: >-
          hlo-opt models --pipeline='precompile{target=iree}' --check-equivalence
          --output-dir build/models -j auto --output-format=github
          --report build/report.json --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: precompiled
          path: build
