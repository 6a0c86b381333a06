# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # the options are run's variables
#
# Decides how a run ended, from the files that it left in the current folder.

STATUS_TIME_LIMIT=124
STATUS_BROKEN=125
KEPT_LOGS=50

# How the kernel begins a warning, an oops, or a report of lockdep, KASAN, UBSAN or a watchdog.
KERNEL_REPORT='^\[[ 0-9.]+\] (-+\[ cut here \]|WARNING:|BUG:|UBSAN:|Unable to handle|'
KERNEL_REPORT+='Internal error:|Kernel panic|SError |INFO: (task .* blocked|trying to register)|'
KERNEL_REPORT+='rcu: INFO:|turning off the locking)'

# Keeps the log of a failed run, in build/logs unless --log names a file.
keep_log() {
	if [[ ! $log ]]; then
		mkdir -p "$BUILD/logs"
		find "$BUILD/logs" -name '*.log' -print0 | sort -rz | tail -zn "+$KEPT_LOGS" |
			xargs -0 rm -f
		printf -v log '%s/logs/%(%Y%m%d-%H%M%S)T-%d.log' "$BUILD" -1 $$
		cp kernel.log "$log"
	fi
	say "the whole kernel log is in $log"
}

# fail STATUS MESSAGE
fail() {
	if [[ ! $dmesg ]]; then
		grep -aE -m1 -B5 -A70 "$KERNEL_REPORT" kernel.log || tail -n 15 kernel.log
	fi | sed 's/^/kernel: /' >&2
	keep_log
	say "$2"
	exit "$1"
}

judge() {
	local report violations

	tr -d '\r' <console >kernel.log
	[[ ! $log ]] || cat kernel.log >"$log"

	if grep -aqE "$KERNEL_REPORT" kernel.log; then
		report=$(sed -En "/cut here/d; /$KERNEL_REPORT/{ s/^[^]]*] //p; q }" kernel.log)
		fail "$STATUS_BROKEN" "the kernel reported a problem: $report"
	elif violations=$(grep -c '^violation:' report); then
		fail "$STATUS_BROKEN" "model violations: $violations"
	elif ((qemu_status == STATUS_TIME_LIMIT)); then
		fail "$STATUS_TIME_LIMIT" "the time limit of $timeout s passed (see --timeout)"
	elif ((qemu_status)); then
		fail "$STATUS_BROKEN" "QEMU ended with status $qemu_status: $(<qemu.log)"
	elif [[ ! -s out/status ]]; then
		report=$(sed -n 's/^[^]]*] init: //p' kernel.log)
		fail "$STATUS_BROKEN" "${report:-the guest stopped before the command had ended}"
	elif [[ -s out/leaks ]]; then
		head -n 60 out/leaks >&2
		fail "$STATUS_BROKEN" "leaked objects: $(grep -c '^unreferenced' out/leaks)"
	elif (($(<out/status))); then
		fail "$(<out/status)" "the command ended with status $(<out/status)"
	fi
}
