# shellcheck shell=bash
# Installs Node and the tests' npm packages if they are missing, and puts their programs on PATH.

# Debian's nodejs would displace one that was installed another way.
if ! command -v node >/dev/null || ! command -v npm >/dev/null; then scripts/setup node; fi
if ! cmp -s tests/client/web/package-lock.json tests/client/web/node_modules/.installed-lock.json; then
    npm --prefix tests/client/web ci --ignore-scripts --no-audit --no-fund >&2
    cp tests/client/web/package-lock.json tests/client/web/node_modules/.installed-lock.json
fi
PATH="$PWD/tests/client/web/node_modules/.bin:$PATH"
