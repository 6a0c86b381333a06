# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# What the guest's shell tests share. A case NAME is a function case_NAME, which runs with
# errexit. Its output is shown only if it fails.

PARAMETERS=/sys/module/agx/parameters

# expect DESCRIPTION COMMAND...
expect() {
	"${@:2}" || { echo "expected $1" && return 1; }
}

contains() {
	[[ $1 == *"$2"* ]] || { echo "expected '$2' in: $1" && return 1; }
}

# skip REASON: ends the case, which this machine cannot run.
skip() {
	echo "$1" >/tmp/case.skipped
	exit 0
}

set_parameter() {
	echo "$2" >"$PARAMETERS/$1"
}

declare -A counter_start

mark_counters() {
	local name value

	while IFS='=' read -r name value; do
		counter_start[$name]=$value
	done < <(modelctl counters)
}

# A counter of the model, since the case began or last called mark_counters.
counted() {
	echo $(($(modelctl get "$1") - ${counter_start[$1]}))
}

# expect_count COUNTER OPERATOR NUMBER
expect_count() {
	local count

	count=$(counted "$1")
	expect "$*, found $count" test "$count" "$2" "$3"
}

run_case() (
	set -eo pipefail
	dmesg --clear
	mark_counters
	"case_$1"
	expect_count violations -eq 0
	expect_count faults -eq 0
)

# run_cases GROUP NAME...
run_cases() {
	local group=$1 name number=0 status=0 result

	shift
	for name; do
		if [[ $(type -t "case_$name") != function ]]; then
			echo "${0##*/}: no case is called '$name'; there are:" \
				"$(compgen -A function case_ | sed 's/^case_//' | xargs)" >&2
			return 2
		fi
	done

	echo "1..$#"
	for name; do
		# Not in a condition, which would switch errexit off.
		: >/tmp/case.skipped
		run_case "$name" >/tmp/case.out 2>&1
		result=$?
		if ((result)); then
			sed 's/^/# /' /tmp/case.out
			printf 'not '
			status=1
		fi
		echo "ok $((++number)) - $group/$name$(sed 's/^/ # SKIP /' /tmp/case.skipped)"
	done
	return "$status"
}
