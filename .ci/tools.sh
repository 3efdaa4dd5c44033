# shellcheck shell=bash
# Shared by the scripts that fill the cache of test tools.

ci=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tools=$(realpath -m "${TAILMARK_TOOLS:-$HOME/.cache/tailmark-ci}")
multiarch=$(uname -m)-linux-gnu
mkdir -p "$tools/bin" "$tools/steps"

# once FUNCTION FILE...: runs FUNCTION, unless it has already succeeded with the
# same text and the same FILEs. Its output is shown only if it fails.
once() (
  step=$tools/steps/$1
  key=$({ declare -f "$1"; cat /dev/null "${@:2}"; } | sha256sum)
  exec 9>"$step.lock"
  flock 9
  [[ -f $step.done && $(<"$step.done") == "$key" ]] && exit
  rm -f "$step.done"
  SECONDS=0
  # A job rather than a condition, inside which bash would ignore `set -e`.
  "$1" </dev/null >"$step.log" 2>&1 &
  if ! wait $!; then
    tail -n 40 "$step.log" >&2
    echo "$1 failed; see $step.log" >&2
    exit 1
  fi
  echo "$key" >"$step.done"
  echo "$1: $SECONDS s" >&2
)

# wait_all PID...: fails if any of them did, but leaves none running.
wait_all() {
  local pid status=0
  for pid; do wait "$pid" || status=$?; done
  return "$status"
}

# unpack_debs ROOT PACKAGE...: unpacks Debian packages, and the libraries that they
# need and this machine lacks. Installing them would start services, and rsyslog
# conflicts with syslog-ng.
unpack_debs() (
  root=$1
  shift
  rm -rf "$root"
  mkdir -p "$root/debs"
  cd "$root/debs"
  fetch_debs "$@" || { flock "$tools/steps/apt.lock" apt-get update && fetch_debs "$@"; }
  for deb in *.deb; do dpkg -x "$deb" "$root"; done
  rm -r "$root/debs"
)

fetch_debs() {
  # shellcheck disable=SC2046
  apt-get download "$@" $(apt-get install -s --no-install-recommends "$@" | awk '/^Inst lib/ { print $2 }')
}

library_path() { echo "$1/usr/lib/$multiarch:$1/lib/$multiarch"; }
