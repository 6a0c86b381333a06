# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# The cache of downloads and long builds, shared by all of a user's checkouts.
#
# A step is a script in steps/ that fills the current folder. Its header has these lines:
#
#	# title: what it does, and for how long
#	# inputs: further files that decide the result, relative to the rig
#	# needs: steps to make first
#
# The folder's name holds a digest of the script, its arguments and its inputs. A folder counts
# only once it has the file .done, so an interrupted step starts again from nothing.

PROGRESS_SECONDS=30
PLAIN_PATH='^[[:alnum:]/._+@-]+$'

# step_header STEP FIELD
step_header() {
	sed -n "s/^# $2: //p" "$RIG/steps/$1"
}

# step_folder STEP [ARGUMENT]...
step_folder() {
	local inputs digest

	read -ra inputs <<<"$(step_header "$1" inputs)"
	# Rewording a script's comment must not cost a kernel build.
	digest=$(cd "$RIG" && {
		echo "$LINUX_SERIES $*"
		grep -hvE '^\s*(# |#$|$)' "steps/$1" "${inputs[@]}"
	} | sha256sum)
	echo "$AGX_CACHE/$1-${digest:0:12}"
}

# Reports the time taken until standard input ends.
show_progress() {
	local start=$SECONDS

	while read -rt "$PROGRESS_SECONDS" || (($? > 128)); do
		say "  $1: $((SECONDS - start)) s so far"
	done
	say "  $1: ended after $((SECONDS - start)) s"
}

# Runs a step's script, which nothing in the caller's build settings may influence.
run_step() {
	cd "$1" || return
	unset CC CXX CFLAGS CPPFLAGS LDFLAGS LD_LIBRARY_PATH PKG_CONFIG_PATH "${!PYTHON@}" \
		"${!KBUILD_@}" "${!KCONFIG_@}" KCFLAGS LLVM
	"$RIG/steps/$2" "${@:3}" </dev/null &>"$1.log"
}

# make_step FOLDER STEP [ARGUMENT]...
make_step() {
	local folder=$1 step=$2

	say "$(step_header "$step" title)"
	rm -rf "$folder"
	mkdir "$folder"
	if ! run_step "$@" | show_progress "$step"; then
		tail -n 25 "$folder.log" >&2
		die "step '$step' failed; its whole log is $folder.log"
	fi
	touch "$folder/.done"
}

# cached STEP [ARGUMENT]...: prints the step's folder, after making it if need be.
cached() {
	local folder need

	folder=$(step_folder "$@")
	if [[ ! -e $folder/.done ]]; then
		[[ $AGX_CACHE =~ $PLAIN_PATH ]] ||
			die "Kbuild cannot work in '$AGX_CACHE': set AGX_CACHE to a plain path"
		mkdir -p "$AGX_CACHE" || die "set AGX_CACHE to a folder that you can write to"
		for need in $(step_header "$1" needs); do
			cached "$need" >/dev/null
		done
		{
			if ! flock --nonblock 9; then
				say "waiting for another process to finish step '$1'"
				flock 9
			fi
			[[ -e $folder/.done ]] || make_step "$folder" "$@"
		} 9>"$folder.lock"
	fi
	echo "$folder"
}
