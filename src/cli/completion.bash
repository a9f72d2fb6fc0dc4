
# The function above takes a flag's value for a command, and offers no files where a command takes a path.
_meridian__tui__with_values() {
    local words=() position
    for ((position = 0; position <= COMP_CWORD; position++)); do
        if [[ ${COMP_WORDS[position]} =~ ^(--view|--theme|-C)$ ]] && ((position + 1 < COMP_CWORD)); then
            ((position++))
        else
            words+=("${COMP_WORDS[position]}")
        fi
    done
    local COMP_WORDS=("${words[@]}") COMP_CWORD=$((${#words[@]} - 1))
    local previous=${words[COMP_CWORD - 1]}
    if [[ ${words[1]} =~ ^(import|man)$ && $COMP_CWORD -gt 1 && $2 != -* && $previous != -C ]]; then
        COMPREPLY=()
    else
        _meridian__tui "$1" "$2" "$previous"
    fi
}
