# Stands in for a reader at a terminal, before a page's commands. A command that does not end by itself gets a
# terminal of its own, and is stopped when the page is done or starts another fleet.
set -eu
terminals=()

close_terminals() {
  local n
  for ((n = ${#terminals[@]} - 1; n >= 0; n--)); do
    kill "${terminals[n]}" 2>/dev/null || true
    # It must have ended cleanly, now or before. 130 is ffleet's code for "interrupted".
    wait "${terminals[n]}" || [ $? = 130 ] || failed=1
  done
  terminals=()
  [ -z "${failed-}" ] || exit 1
}
trap close_terminals EXIT

open_terminal() {
  node "$CLI" "$@" &
  terminals+=($!)
}

# A page's fleet has any free port.
curl() {
  command curl --connect-to "127.0.0.1:4680:$(sed 's|http://||' "$FFLEET_DATA/url")" "$@"
}

ffleet() {
  echo "\$ ffleet $*" >&2
  case " $* " in
    " up "*)
      close_terminals
      open_terminal "$@"
      until node "$CLI" workers --json 2>/dev/null | grep '"state"' >/dev/null; do kill -0 $!; done
      ;;
    " library watch "* | *" --watch "*)
      open_terminal "$@"
      until node "$CLI" jobs --json | grep '"succeeded"' >/dev/null; do kill -0 $!; done
      ;;
    *) node "$CLI" "$@" ;;
  esac
}
