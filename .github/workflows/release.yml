name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: -C target-feature=+crt-static, ending: "" }
          - { os: macos-15, target: aarch64-apple-darwin, flags: "", ending: "" }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static, ending: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      RUSTFLAGS: ${{ matrix.flags }}
      TARGET: ${{ matrix.target }}
      BINARY: grader${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo build --locked --release --target "$TARGET"
      - name: Try it, and pack it
        run: |
          mkdir grader && cp "target/$TARGET/release/$BINARY" README.md LICENSE grader/ && cp -r docs grader/
          "grader/$BINARY" run --suite fixtures --assignment cryptarithm --reference
          "grader/$BINARY" man >grader/grader.1
          for shell in bash zsh fish powershell; do "grader/$BINARY" completions "$shell" >"grader/completions.$shell"; done
          tar czf "grader-$TARGET.tar.gz" grader
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: grader-*.tar.gz
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --title "$GITHUB_REF_NAME" grader-*.tar.gz
