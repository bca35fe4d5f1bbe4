# shellcheck shell=bash
# Completion for Orrery's programs, which work out the answers themselves.
_orrery() {
    local words word
    # COMP_WORDS is split at = and :, so split the line again. The dot keeps an empty last word.
    # shellcheck disable=SC2162 # A backslash escapes a space here.
    read -a words <<<"${COMP_LINE:0:COMP_POINT}."
    words[-1]=${words[-1]%.}
    local settled=${words[-1]%"$2"}
    COMPREPLY=()
    while IFS=$'\t' read -r word _; do
        case $word in
        :files) compopt -o default ;;
        :folders) compopt -o dirnames ;;
        *) COMPREPLY+=("${word#"$settled"}") ;;
        esac
    done < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
    [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace
}
complete -F _orrery orrery orrery-client orrery-view
