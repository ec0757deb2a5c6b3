# shellcheck shell=bash
# Read before the commands of a page of the manual. It keeps them short, and off the system.
# SOURCE is the top of the sources, and ROOT stands for /.
set -euo pipefail
trap 'echo "This failed: $BASH_COMMAND" >&2' ERR

# Good if it ends well, or is still running after a few seconds.
briefly() {
    local status=0
    timeout 4 "$@" || status=$?
    ((status == 0 || status == 124))
}

herdlock() {
    QT_QPA_PLATFORM=offscreen briefly herdlock "$@"
}

herdlockctl() {
    case " $* " in
    *" watch "* | *" refresh "* | *" activity "* | *" lab "* | *" grade -- "*) briefly herdlockctl "$@" ;;
    # There is no terminal to ask on.
    *" release "* | *" restore "*) command herdlockctl "$@" --yes ;;
    *" check --"*) command herdlockctl "$@" || (($? < 3)) ;;
    *) command herdlockctl "$@" ;;
    esac
}

sudo() {
    "$@"
}

# It runs these tests, so it cannot be run by them.
./dev() {
    "$SOURCE/dev" help | grep "^  $1 "
}

apt-get() {
    local word
    for word in "$@"; do
        if [[ $word == */herdlock*.deb ]]; then
            grep -x "Package: $(basename "${word%%_*}")" "$SOURCE/packaging/debian/control"
        fi
    done
}

# The other tests build and install.
cmake() {
    if [[ $1 == -S ]]; then
        command cmake -S "$SOURCE" "${@:3}" -GNinja -Werror=dev 2>&1 | tee cmake.log >&2
        [[ $(<cmake.log) != *"were not used"* ]]
    fi
}

# Runs the service's command with the service's variables.
systemctl() (
    local unit=$SOURCE/packaging/debian/herdlock-cli.${*: -1}.service line words
    [[ $1 != --user ]] || unit=${unit%.service}.user.service
    while IFS= read -r line; do
        case $line in
        Environment=*)
            mapfile -t words < <(xargs -n 1 <<<"${line#*=}" | sed "s#=/#=$ROOT/#")
            export "${words[@]}"
            ;;
        EnvironmentFile=*/etc/*)
            mapfile -t words <"$ROOT/${line#*/}"
            export "${words[@]}"
            ;;
        ExecStart=*)
            read -ra words <<<"${line#*/usr/bin/}"
            read -ra words <<<"${words[*]/\$OPTIONS/${OPTIONS:-}}"
            briefly "${words[@]/9479/$PORT}"
            ;;
        esac
    done <"$unit"
)

loginctl() {
    [[ $1 == enable-linger ]]
}
