# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Running agxctl and judging what it prints, on the host and in the guest.

# ctl STATUS ARGUMENT...: agxctl must end with this status. Its output is left in $out.
ctl() {
	local status=0

	out=$(agxctl "${@:2}" 2>&1) || status=$?
	expect "status $1 of agxctl ${*:2}, found $status: $out" test "$status" -eq "$1"
}

# says TEXT...
says() {
	local text

	for text; do
		contains "$out" "$text"
	done
}

# same FOUND EXPECTED
same() {
	expect "'$2', found '$1'" test "$1" = "$2"
}

# diagnoses VERDICT CHECK TEXT...: a warning or a failure must come with a remedy.
diagnoses() {
	local status=0 verdict check

	[[ $1 != failed ]] || status=1
	ctl "$status" doctor "$2"
	read -r verdict check _ <<<"$out"
	same "$verdict $check: $out" "$1 $2: $out"
	says "${@:3}"
	[[ $1 == ok || $1 == skipped ]] || says " -> "
}
