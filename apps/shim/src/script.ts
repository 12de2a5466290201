/** How the shim's process tells its script to run the local ffmpeg. ffmpeg itself never exits with it. */
export const runLocally = 99;

const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/**
 * A shell stands between the caller and Node, because only it can `exec`. A local command then has the process id,
 * descriptors and signals that it would have had without the shim.
 */
export const tryFleet = (command: string[]) => `ffleet_stopped=
trap 'ffleet_stopped=1; kill $! 2>/dev/null' INT TERM HUP
# A command in the background has no stdin unless it is given one. The caller's NODE_OPTIONS are for its own Node.
{ true 9<&0; } 2>/dev/null || exec </dev/null
{ NODE_OPTIONS= ${command.map(quote).join(" ")} $$ "$@" <&9 9<&- & } 9<&0
wait $!
ffleet_code=$?
if [ "$ffleet_stopped" ]; then
  until wait; do :; done
  exit 255
fi
[ $ffleet_code = ${runLocally} ] || exit $ffleet_code
`;

/** The script's last step. `program` is the real one, if this machine has it. */
export function execLocal(program: string | undefined): string {
  return program
    ? `exec ${quote(program)} "$@"`
    : `echo "ffleet: this machine has no program for $0 to run. Install ffmpeg, and run ffleet shim again." >&2\nexit 127`;
}
