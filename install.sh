#!/bin/sh
# Installs snapref on macOS or Linux, and opens it. It fetches uv first if that is missing.
set -eu
PATH="$PATH:$HOME/.local/bin"
command -v uv >/dev/null || curl -LsSf https://astral.sh/uv/install.sh | sh
uv tool install --reinstall-package snapref --python 3.11 "$(cd "$(dirname "$0")" && pwd)"
exec "$(uv tool dir --bin)/snapref"
