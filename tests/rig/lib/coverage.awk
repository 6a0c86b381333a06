# SPDX-License-Identifier: GPL-2.0-only
#
# Merges gcov's listings, whose lines are COUNT:NUMBER:TEXT. Prints a table, writes the lines that
# never ran to SOURCE.txt, and fails if less than "goal" percent ran.

function row(name, hit, all) {
	return sprintf("%-8s %6d %6d %7.1f%%", name, all, all - hit, int(1000 * hit / all) / 10)
}

function write_missed(line, part) {
	split(line, part, ":")
	if (part[1] ".txt" != output) {
		close(output)
		output = part[1] ".txt"
		system("mkdir -p $(dirname " output ")")
	}
	print line ":" text[line] >>output
}

BEGIN { FS = ":" }

$2 == 0 && $3 == "Source" {
	source = folder = $4
	sub(/(\/abi)?\/[^\/]*$/, "", folder)
}

$1 ~ /^ *([0-9]+\*?|#####)$/ && source ~ /^(drm|uapi|sched|tvb|fw|mmu)\// {
	line = source ":" ($2 + 0)
	if (!(line in text)) {
		lines[++total] = line
		folder_of[line] = folder
		text[line] = substr($0, length($1 $2) + 3)
	}
	if ($1 + 0)
		ran[line] = 1
}

END {
	for (i = 1; i <= total; i++) {
		line = lines[i]
		size[folder_of[line]]++
		if (line in ran) {
			covered[folder_of[line]]++
			total_covered++
		} else {
			write_missed(line)
		}
	}
	printf "%-8s %6s %6s %8s\n", "Folder", "Lines", "Missed", "Covered"
	fflush()
	for (folder in size)
		print row(folder, covered[folder], size[folder]) | "sort"
	close("sort")
	print row("Total", total_covered, total)
	if (100 * total_covered < goal * total) {
		print "FAILED: the goal is " goal "%"
		exit 1
	}
}
