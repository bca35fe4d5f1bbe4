# shellcheck shell=bash
# For the scripts that test a whole installation.

fail() {
    echo "FAIL  $*" >&2
    exit 1
}

# expect WHAT CODE TEXT COMMAND...: the command exits with CODE and prints TEXT.
expect() {
    local what=$1 wanted=$2 text=$3 code=0 said
    shift 3
    said=$("$@" 2>&1) || code=$?
    if ((code != wanted)) || [[ $said != *"$text"* ]]; then
        tail -n 60 <<<"$said" >&2
        fail "$what: wanted exit $wanted and '$text', got exit $code from: $*"
    fi
    echo "ok    $what"
}

# await PID FILE TEXT: waits, for as long as the process lives, until FILE holds TEXT. Prints the rest of that line.
await() {
    local line deadline=$((SECONDS + 3600))
    until line=$(grep -sm 1 -F -- "$3" "$2"); do
        if ! kill -0 "$1" 2>/dev/null || ((SECONDS > deadline)); then
            tail -n 60 "$2" >&2
            fail "never saw '$3'"
        fi
        sleep 0.2
    done
    line=${line#*"$3"}
    echo "${line#"${line%%[! ]*}"}"
}

# Prints the page at the top of http://HOST:PORT/, with no client but bash.
front_page() {
    local address=${1#http://} socket
    address=${address%/}
    exec {socket}<>"/dev/tcp/${address%:*}/${address##*:}"
    printf 'GET / HTTP/1.0\r\nHost: %s\r\n\r\n' "$address" >&"$socket"
    timeout 60 sed '/<\/html>/q' <&"$socket"
}

# Copies the source as it is now, with uncommitted work, into a folder.
copy_source() {
    mkdir -p "$1"
    git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -cT - | tar -xC "$1"
}
