# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Completion for agxctl. The words come from its --help, so they are those of the installed version.

_agxctl() {
	local program=$1 current=$2 command='' word words

	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ $command || $word == -* ]] || command=$word
	done

	if [[ $current == -* ]]; then
		words=$("$program" ${command:+"$command"} --help 2>/dev/null |
			sed -n 's/^  \(--[a-z-]*\).*/\1/p')
	elif [[ ! $command ]]; then
		words=$("$program" --help | sed -n 's/^  \([a-z][a-z-]*\).*/\1/p')
	elif [[ $command == doctor ]]; then
		words=$("$program" doctor --help | sed -n 's/^  \([a-z]\)/\1/p')
	elif [[ $("$program" "$command" --help 2>/dev/null) == *FILE* ]]; then
		compopt -o default 2>/dev/null
	fi
	mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$current")
}

complete -F _agxctl agxctl
