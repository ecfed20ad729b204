#!/bin/sh
# Installs what the two suites need, into node_modules/ and .venv/ beside this file.
# It needs Node.js 20.19 or later with npm, and Python 3.11 or later with its venv module.
set -eu
cd "$(dirname "$0")"

npm ci --ignore-scripts --no-audit --no-fund
python3 -m venv .venv
.venv/bin/pip install --quiet --requirement requirements.txt
