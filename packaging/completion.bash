# shellcheck shell=bash
# Completes herdlock and herdlockctl from their own help. It contacts no server.

_herdlock() {
    local program=$1 current=$2 previous=$3 word verbs=() choices

    case $previous in
    --profile | --confirm)
        choices=$(basename -s .toml "${XDG_CONFIG_HOME:-$HOME/.config}"/herdlock/profiles/*.toml | grep -vxF '*')
        ;;
    --page) choices=$(printf '%s\n' caches overview activity timeline locks keys warming recipes audit lab) ;;
    *)
        choices=$(_herdlock_verbs "$program")
        for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
            [[ $word == -- ]] && return
            if grep -qxF -e "$word" <<<"$choices"; then
                verbs+=("$word")
                choices=$(_herdlock_verbs "$program" "${verbs[@]}")
            fi
        done
        if [[ $current == -* ]]; then
            choices=$({ "$program" --help; "$program" "${verbs[@]}" --help; } |
                grep -oE '^  (-[a-z], ?)?--[a-z-]+' | grep -oE -e '--.*')
        elif [[ $previous == --from ]]; then
            return
        fi
        ;;
    esac

    # Not compgen -W, which would expand a profile's name.
    while IFS= read -r word; do
        [[ -n $word && $word == "$current"* ]] && COMPREPLY+=("$(printf %q "$word")")
    done <<<"$choices"
}

_herdlock_verbs() {
    "$@" --help | sed -nE '/^Verbs:/,/^$/ s/^  ([a-z]+) .*/\1/p'
}

complete -o default -F _herdlock herdlock herdlockctl
