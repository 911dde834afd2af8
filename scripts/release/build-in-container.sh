#!/bin/sh
# Builds and tries the addon inside an official Node image, Debian's or Alpine's.
set -eu
if command -v apk >/dev/null; then
  apk add --no-cache build-base curl
  # Rust links musl statically unless it is told otherwise, and a static library cannot be an addon.
  export RUSTFLAGS="-C target-feature=-crt-static"
fi
curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
PATH="$HOME/.cargo/bin:$PATH" npm start
