# The same scripts as on a developer's machine, and then the program on the real systems.
name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  debian:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests make namespaces of their own.
      options: --privileged --init
    strategy:
      fail-fast: false
      matrix:
        include:
          - run: .ci/run
          - run: tests/run sanitizers
          - run: tests/platforms linux-arm64 linux-x64
          - run: tests/platforms newest-clang newest-gcc
    steps:
      - run: apt-get update && apt-get install --yes bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$PWD"
      - run: ${{ matrix.run }}

  packages:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    steps:
      - run: apt-get update && apt-get install --yes bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: tests/platforms win32-x64
      - run: packaging/package all
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
      - uses: actions/upload-artifact@v4
        with:
          name: windows-build
          path: build/win32-x64/**/*.exe

  windows:
    needs: packages
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: windows-build
          path: build
      - run: for program in build/tests/*_tests.exe; do "$program" --gtest_brief=1; done
      - run: npm ci --prefix tests --ignore-scripts
      - run: node --test tests/windows/*.test.mjs
        env:
          INTERLUDE: build/interlude.exe

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: packaging/try </dev/null
      - run: cmake --build build
      # Many of the tests in tests/native/posix need Linux's /proc or its desktop.
      - run: ctest --test-dir build --output-on-failure --exclude-regex native_tests
